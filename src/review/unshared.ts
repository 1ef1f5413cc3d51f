import type { Project } from '../project/index.ts';
import type { Task } from '../tasks/index.ts';
import { type Host, plural } from '../util/index.ts';
import type { Branch } from './branch.ts';
import { compareFiles, type FileDisagreements } from './files.ts';
import { type BranchHandoffs, readHandoffs } from './handoffs.ts';
import { compareRuns } from './runs.ts';
import { summarizeWork, type WorkSummary } from './summary.ts';
import { findUnfinished, tasksOf, type Unfinished } from './unfinished.ts';

/** What a report may say of private handoffs wherever it is posted: counts, and none of their words. */
export interface Unshared {
  count: number;
  /** How many open tasks are private. */
  tasks: number;
  /** False when the report leaves their words out. */
  isQuoted: boolean;
  /** What would need attention if they were quoted. */
  concerns: string[];
}

type Comparison = {
  handoffs: BranchHandoffs;
  summary: WorkSummary;
  tasks: Task[];
  unfinished: Unfinished;
} & FileDisagreements &
  ReturnType<typeof compareRuns>;

/** A runner may keep its git folder from one job to the next, and its report is posted. */
export const isInCi = ({ env }: Host): boolean => !/^(?:|0|false)$/i.test(env.CI ?? env.GITHUB_ACTIONS ?? '');

/** Compares the branch's handoffs with its diff. */
export function examineHandoffs(project: Project, branch: Branch, withPrivate: boolean): Comparison {
  const handoffs = readHandoffs(project, branch, withPrivate);
  const tasks = tasksOf(project, branch, withPrivate);
  const runs = compareRuns(project, branch, handoffs.latest);
  return {
    handoffs,
    tasks,
    unfinished: findUnfinished(branch, handoffs, tasks, runs.runs),
    summary: summarizeWork(handoffs),
    ...compareFiles(project, branch, handoffs),
    ...runs,
  };
}

export function describeUnshared(whole: Comparison, hidesWords: boolean): Unshared | undefined {
  const count = whole.handoffs.latest.filter(({ handoff }) => handoff.isPrivate).length;
  const tasks = whole.tasks.filter((task) => task.private && task.status !== 'completed').length;
  if (count + tasks === 0) return undefined;
  const { open, stopped, openTasks, untested } = whole.unfinished;
  const counts = {
    'open step': open.length,
    'failed check': whole.failed.length,
    'outdated check': whole.outdated ? 1 : 0,
    'open task': openTasks.length,
    'untested file': untested.length,
    'unmentioned file': whole.unmentioned.length,
    'unchanged file': whole.unchanged.length,
  };
  const concerns = Object.entries(counts).flatMap(([noun, number]) => (number > 0 ? plural(number, noun) : []));
  if (stopped.length > 0)
    concerns.push(
      stopped.some(({ endedBy }) => endedBy === 'usage_limit') ? 'a stop at a usage limit' : 'a stop in mid-task',
    );
  return { count, tasks, isQuoted: !hidesWords, concerns: hidesWords ? concerns : [] };
}
