import { allHandoffs, parseCarriedWork, type UnfinishedWork, unfinishedWork } from '../../handoff/index.ts';
import { splitSections, textField } from '../../markdown/index.ts';
import { handoffSections, type StoredHandoff } from '../../memory/index.ts';
import { oneLine, type Project } from '../../project/index.ts';
import { readTasks } from '../read.ts';
import { lastUpdatedFirst, summaryOf, type Task, type TaskStatus, type TaskSummary } from '../task.ts';
import { type Words, wordsOfTask } from './rank.ts';

const AIM_CHARS = 300;

/** A task, a handoff or a conversation that left none, as a list shows it. */
export interface WorkListing extends Omit<TaskSummary, 'status'> {
  kind: 'task' | 'handoff' | 'conversation';
  status?: TaskStatus;
}

/** Something that can be continued. */
export type Candidate = { project: Project; listing: WorkListing; words: Words } & (
  | { task: Task; handoff?: undefined; conversation?: undefined }
  | { task?: undefined; handoff: StoredHandoff; conversation?: undefined }
  | { task?: undefined; handoff?: undefined; conversation: UnfinishedWork }
);

export function taskCandidates(project: Project): Candidate[] {
  return readTasks(project).map((task) => ({
    project,
    task,
    listing: { kind: 'task', ...summaryOf(task) },
    words: wordsOfTask(task),
  }));
}

function wordsOfHandoff(title: string, branch: string | undefined, body: string): Words {
  const { objective: requests, next, decisions, findings, files, exchanges } = handoffSections(body);
  const objective = parseCarriedWork(body)?.objective ?? '';
  return {
    subject: `${title}\n${objective}`,
    detail: [branch, requests, next, decisions, findings, files, exchanges].join('\n'),
  };
}

/** The stored handoffs, and the conversations whose work is in none. */
export async function handoffCandidates(project: Project): Promise<Candidate[]> {
  const handoffs = allHandoffs(project);
  const stored = handoffs.map((handoff): Candidate => {
    const { id, path, title, branch, date, data, body } = handoff;
    return {
      project,
      handoff,
      listing: { kind: 'handoff', id, path, title, by: textField(data, 'by'), branch, updatedAt: date.toISOString() },
      words: wordsOfHandoff(title, branch, body),
    };
  });
  const rolling = (await unfinishedWork(project, handoffs)).map((conversation): Candidate => {
    const { id, path, agent, branch, workedAt, body } = conversation;
    const title = splitSections(body)[0]?.heading || id;
    return {
      project,
      conversation,
      listing: { kind: 'conversation', id, path, title, by: agent, branch, updatedAt: workedAt.toISOString() },
      words: wordsOfHandoff(title, branch, body),
    };
  });
  return [...stored, ...rolling];
}

/** Equal for a task and for the handoffs that carry it on. */
function aimOf({ task, handoff, conversation }: Candidate): string {
  return oneLine(task ? task.goal : (parseCarriedWork((handoff ?? conversation).body)?.objective ?? '')).slice(
    0,
    AIM_CHARS,
  );
}

/** The latest state of each piece of work, newest first. One that was handed on many times must not tie with itself. */
export function latestStates(candidates: Candidate[]): Candidate[] {
  const aims = new Set<string>();
  /** By the id of a task: a copy in another checkout, or a conversation that took it up, has a later state. */
  const overtaken = new Set<string>();
  return candidates
    .toSorted((a, b) => lastUpdatedFirst(a.listing, b.listing))
    .filter((candidate) => {
      const { listing, task, handoff } = candidate;
      // A task says more than any checkpoint of it, and a deleted one is not to be continued.
      if (handoff && (handoff.isFork || textField(handoff.data, 'task'))) return false;
      const aim = aimOf(candidate) || listing.id;
      const isLatest = task ? !overtaken.has(`${listing.id} ${aim}`) : !aims.has(aim);
      aims.add(aim);
      overtaken.add(`${handoff ? textField(handoff.data, 'parent') : listing.id} ${aim}`);
      return isLatest;
    });
}
