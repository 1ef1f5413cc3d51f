import type { Project } from '../project/index.ts';
import { type Host, plural } from '../util/index.ts';
import type { Branch } from './branch.ts';
import { compareFiles, type FileDisagreements } from './files.ts';
import { type BranchHandoffs, readHandoffs } from './handoffs.ts';
import { compareRuns } from './runs.ts';
import { summarizeWork, type WorkSummary } from './summary.ts';

/** What a report may say of private handoffs wherever it is posted: counts, and none of their words. */
export interface Unshared {
  count: number;
  /** False when the report leaves their words out. */
  isQuoted: boolean;
  /** What would need attention if they were quoted. */
  concerns: string[];
}

type Comparison = { handoffs: BranchHandoffs; summary: WorkSummary } & FileDisagreements &
  ReturnType<typeof compareRuns>;

/** A runner may keep its git folder from one job to the next, and its report is posted. */
export const isInCi = ({ env }: Host): boolean => !/^(?:|0|false)$/i.test(env.CI ?? env.GITHUB_ACTIONS ?? '');

/** Holds the branch's handoffs against its diff. */
export function examineHandoffs(project: Project, branch: Branch, withPrivate: boolean): Comparison {
  const handoffs = readHandoffs(project, branch, withPrivate);
  return {
    handoffs,
    summary: summarizeWork(handoffs),
    ...compareFiles(project, branch, handoffs),
    ...compareRuns(project, branch, handoffs.latest),
  };
}

export function describeUnshared(whole: Comparison, hidesWords: boolean): Unshared | undefined {
  const count = whole.handoffs.latest.filter(({ handoff }) => handoff.isPrivate).length;
  if (count === 0) return undefined;
  const counts = {
    'open step': whole.summary.open.length,
    'failed check': whole.failed.length,
    'outdated check': whole.outdated ? 1 : 0,
    'unmentioned file': whole.unmentioned.length,
    'unchanged file': whole.unchanged.length,
  };
  const concerns = Object.entries(counts).flatMap(([noun, number]) => (number > 0 ? plural(number, noun) : []));
  const isCutShort = whole.summary.handoffs.at(-1)?.endedBy === 'usage_limit';
  if (isCutShort) concerns.push('a stop at a usage limit');
  return { count, isQuoted: !hidesWords, concerns: hidesWords ? concerns : [] };
}
