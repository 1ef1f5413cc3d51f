import { allHandoffs, parseCarriedWork, type UnfinishedWork, unfinishedWork } from '../../handoff/index.ts';
import { splitSections } from '../../markdown/index.ts';
import { changedFilesIn, handoffSections, isMergedHandoff, type StoredHandoff } from '../../memory/index.ts';
import { Merges, type Project } from '../../project/index.ts';
import { lazy, oneLine } from '../../util/index.ts';
import { readTasks, tasksOfOtherWorktrees } from '../read.ts';
import { lastUpdatedFirst, summaryOf, type Task, type TaskStatus, type TaskSummary } from '../task.ts';
import { type Words, wordsOfTask } from './rank.ts';

const AIM_CHARS = 300;

/** A list entry for a task, a handoff, or a conversation that left no handoff. */
export interface WorkListing extends Omit<TaskSummary, 'status'> {
  kind: 'task' | 'handoff' | 'conversation';
  status?: TaskStatus;
}

/** Something that can be continued. */
export type Candidate = { project: Project; listing: WorkListing; words: Words; isMerged(): boolean } & (
  | { task: Task; handoff?: undefined; conversation?: undefined }
  | { task?: undefined; handoff: StoredHandoff; conversation?: undefined }
  | { task?: undefined; handoff?: undefined; conversation: UnfinishedWork }
);

function toCandidate({ project, task }: { project: Project; task: Task }): Candidate {
  const listing: WorkListing = { kind: 'task', ...summaryOf(task) };
  return { project, task, listing, words: wordsOfTask(task), isMerged: () => task.merged === true };
}

export const taskCandidates = (project: Project): Candidate[] =>
  readTasks(project).map((task) => toCandidate({ project, task }));

export const worktreeCandidates = (project: Project): Candidate[] => tasksOfOtherWorktrees(project).map(toCandidate);

const requestsIn = (body: string): string[] =>
  parseCarriedWork(body)?.messages.flatMap(({ role, text }) => (role === 'request' ? text : [])) ?? [];

/** The first request of work that began as a task is that task's goal, by which the task itself is found. */
function wordsOfHandoff(title: string, branch: string | undefined, body: string, beganAsTask = false): Words {
  const { next, decisions, findings, files, exchanges } = handoffSections(body);
  const requests = requestsIn(body);
  return {
    subject: `${title}\n${requests.at(-1) ?? ''}`,
    detail: [branch, ...requests.slice(beganAsTask ? 1 : 0), next, decisions, findings, files, exchanges].join('\n'),
  };
}

/** The stored handoffs, and the conversations whose work is in none. */
export async function handoffCandidates(project: Project): Promise<Candidate[]> {
  const handoffs = allHandoffs(project);
  const merges = new Merges(project);
  const ids = new Set(handoffs.map(({ id }) => id));
  const stored = handoffs.map((handoff): Candidate => {
    const { id, path, title, by, branch, parent, date, body } = handoff;
    return {
      project,
      handoff,
      listing: { kind: 'handoff', id, path, title, by, branch, updatedAt: date.toISOString() },
      words: wordsOfHandoff(title, branch, body, parent !== undefined && !ids.has(parent)),
      isMerged: lazy(() => isMergedHandoff(merges, handoff)),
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
      isMerged: lazy(() => merges.isMerged({ branch, date: workedAt, changedFiles: () => changedFilesIn(body) })),
    };
  });
  return [...stored, ...rolling];
}

/** The work's requests, the current one last. They are equal for a task and for the handoffs that carry it on. */
function aimsOf({ task, handoff, conversation }: Candidate): string[] {
  return (task ? [task.goal] : requestsIn((handoff ?? conversation).body)).map((text) =>
    oneLine(text).slice(0, AIM_CHARS),
  );
}

/** The latest state of each piece of work, newest first. One that was handed on many times must not tie with itself. */
export function latestStates(candidates: Candidate[]): Candidate[] {
  const aims = new Set<string>();
  const sessions = new Set<string>();
  /** This holds the ids of tasks that have a later state in another checkout, or in a conversation. */
  const overtaken = new Set<string>();
  return candidates
    .toSorted((a, b) => lastUpdatedFirst(a.listing, b.listing))
    .filter((candidate) => {
      const { listing, task, handoff } = candidate;
      // A task says more than any checkpoint of it, and a deleted one is not to be continued.
      if (handoff?.isFork || handoff?.task) return false;
      const own = aimsOf(candidate);
      const aim = own.at(-1) ?? listing.id;
      const session = handoff?.session;
      const isLatest = task ? !overtaken.has(`${listing.id} ${aim}`) : !aims.has(aim) && !sessions.has(session ?? '');
      for (const one of [aim, ...own]) aims.add(one);
      if (session) sessions.add(session);
      overtaken.add(`${handoff ? handoff.parent : listing.id} ${aim}`);
      return isLatest;
    });
}
