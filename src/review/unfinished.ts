import { CARRIED_TODOS } from '../handoff/index.ts';
import { listItems } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { readTasks, type Task } from '../tasks/index.ts';
import { unique } from '../util/index.ts';
import { stepsReportedDone } from '../wording/index.ts';
import type { Branch } from './branch.ts';
import { changedCode } from './branch.ts';
import type { BranchHandoffs, ParsedHandoff } from './handoffs.ts';
import { isTestRun, type Run } from './runs.ts';
import { agentName, authorOf, endingOf } from './summary.ts';

/** What the handoffs and tasks themselves say is not finished. */
export interface Unfinished {
  /** The todos and next steps that are left. */
  open: string[];
  /** The lines of work whose last turn was cut short. */
  stopped: { handoff: string; by: string; endedBy: string }[];
  /** The branch's tasks that are not completed. */
  openTasks: Pick<Task, 'id' | 'title' | 'status'>[];
  /** The code that an agent changed, when no handoff records the result of a test. */
  untested: string[];
}

/** A handoff adds this step for a failing run, which a review reports by itself. */
const MENDS_A_RUN = /^(?:Make `.*` pass|Run `.*` again: .*|`.*` failed on its last run.*)\.$/;
const CUT_SHORT = ['usage_limit', 'interrupted', 'error'];

/** A task that git tracks is the branch's if the branch changed it. Any other goes by the branch that it names. */
export function tasksOf(project: Project, branch: Branch, withPrivate: boolean): Task[] {
  return readTasks(project).filter((task) => {
    const folder = task.path.replace(/[^/]+$/, '');
    if (task.private && !withPrivate) return false;
    if (!branch.storeTracked.has(task.path)) return task.branch === branch.name;
    return branch.changes.some(({ path }) => path.startsWith(folder));
  });
}

/** The steps that no later agent reported as done at the end of its turn. */
function notDoneBy(later: ParsedHandoff[], steps: string[]): string[] {
  const done = later.flatMap(({ handoff, work, sections }) => {
    const own = (work?.messages ?? []).filter(({ speaker }) => speaker === agentName(authorOf(handoff)));
    return endingOf(handoff) === 'completed'
      ? stepsReportedDone(steps, own.at(-1)?.text ?? '', sections.next.includes(CARRIED_TODOS))
      : [];
  });
  return steps.filter((step) => !done.includes(step));
}

function openSteps(parsed: ParsedHandoff, all: ParsedHandoff[]): string[] {
  const { handoff, work, sections } = parsed;
  const later = all.filter((other) => other.handoff.date > handoff.date);
  const todos = (work?.todos ?? []).map(({ text }) => text);
  const stated = listItems(sections.next).filter((item) => !/^\[[ x]\] /i.test(item) && !MENDS_A_RUN.test(item));
  // An agent that was handed a list may have worked through it without writing one of its own.
  const isHandedOn = sections.next.includes(CARRIED_TODOS);
  return [...notDoneBy(isHandedOn ? [parsed, ...later] : later, todos), ...notDoneBy(later, stated)];
}

function untestedCode(branch: Branch, { all }: BranchHandoffs, runs: Run[]): string[] {
  if (runs.some(isTestRun)) return [];
  const edited = new Set(all.flatMap(({ handoff, work }) => (endingOf(handoff) && work?.files) || []));
  return changedCode(branch).filter((path) => edited.has(path));
}

export function findUnfinished(branch: Branch, handoffs: BranchHandoffs, tasks: Task[], runs: Run[]): Unfinished {
  // A task says more than a handoff that was made of it.
  const latest = handoffs.latest.filter(({ handoff }) => !tasks.some(({ id }) => id === handoff.task));
  const openTasks = tasks.filter(({ status }) => status !== 'completed');
  const stepsOf = ({ currentStep, nextSteps, updatedAt }: Task): string[] =>
    notDoneBy(
      handoffs.all.filter(({ handoff }) => handoff.date > new Date(updatedAt)),
      [currentStep ?? [], nextSteps].flat(),
    );
  return {
    open: unique([...latest.flatMap((parsed) => openSteps(parsed, handoffs.all)), ...openTasks.flatMap(stepsOf)]),
    stopped: latest.flatMap(({ handoff }) => {
      const endedBy = endingOf(handoff) ?? '';
      return CUT_SHORT.includes(endedBy) ? { handoff: handoff.id, by: authorOf(handoff), endedBy } : [];
    }),
    openTasks: openTasks.map(({ id, title, status }) => ({ id, title, status })),
    untested: untestedCode(branch, handoffs, runs),
  };
}
