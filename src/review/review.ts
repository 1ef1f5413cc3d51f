import type { Checker } from '../drift/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { scrubForPosting } from '../secrets/index.ts';
import { plural } from '../util/index.ts';
import { type Base, chooseBase } from './base.ts';
import { readBranch } from './branch.ts';
import type { ChangedFile } from './changes.ts';
import { compareDecisions, type DecisionChanges } from './decisions.ts';
import { type BranchDrift, driftSince, isSerious } from './drift.ts';
import type { FileDisagreements } from './files.ts';
import type { Run, RunDisagreements } from './runs.ts';
import type { WorkSummary } from './summary.ts';
import type { Unfinished } from './unfinished.ts';
import { describeUnshared, examineHandoffs, isInCi, type Unshared } from './unshared.ts';

export interface BranchReview extends WorkSummary, Unfinished {
  branch?: string;
  base: Base;
  needsAttention: boolean;
  /** The list leaves out memory, lock files and generated code. */
  changes: ChangedFile[];
  /** Newest first. */
  runs: Run[];
  disagreements: Omit<FileDisagreements, 'unnamed'> & RunDisagreements;
  decisions: DecisionChanges;
  drift: BranchDrift;
  /** Set when a line of the branch's work ends in a handoff that is not shared. */
  unshared?: Unshared;
  /** Notes on what limits this review. */
  notes: string[];
}

export interface ReviewOptions {
  since?: string;
  /** Quote the handoffs that are not shared. Without it, the report only counts what they say. */
  showPrivate?: boolean;
}

/** Compares a branch's handoffs and decisions with its diff. It changes no tracked file. */
export async function reviewBranch(
  project: Project,
  checkers: Checker[],
  options: ReviewOptions = {},
): Promise<BranchReview> {
  const ref = chooseBase(project, options.since);
  const { commit, drift, gaps } = await driftSince(project, checkers, ref);
  const branch = await readBranch(project, { ref, commit });
  const isLocal = !isInCi(project.host);
  const whole = examineHandoffs(project, branch, isLocal);
  const hasPrivate =
    whole.handoffs.all.some(({ handoff }) => handoff.isPrivate) || whole.tasks.some((task) => task.private);
  const hidesWords = !options.showPrivate && hasPrivate;
  const { summary, unfinished, unmentioned, unchanged, unnamed, runs, failed, outdated } = hidesWords
    ? examineHandoffs(project, branch, false)
    : whole;
  const unshared = describeUnshared(whole, hidesWords);
  const handoffIds = summary.handoffs.map(({ id }) => id);
  const decisions = await compareDecisions(project, branch, handoffIds);
  const isWork = ({ path }: ChangedFile): boolean => !branch.incidental.has(path);
  const uncommitted = branch.uncommitted.filter(isWork).length;
  const digests = `${projectPath(project, project.store)}/digests/`;
  const hasDigest = branch.changes.some(({ path, status }) => status === 'added' && path.startsWith(digests));
  const lists = [unmentioned, unchanged, failed, ...Object.values(unfinished), decisions.deleted, decisions.touched];
  const hasConcern = outdated !== undefined || [...lists, unshared?.concerns ?? []].flat().length > 0;
  // A handwritten file has not been through redaction, and this report is made to be posted.
  return scrubForPosting(project, {
    branch: branch.name,
    base: branch.base,
    needsAttention: hasConcern || isSerious(drift),
    changes: branch.changes.filter(isWork),
    ...summary,
    ...unfinished,
    runs,
    disagreements: { unmentioned, unchanged, failed, outdated },
    decisions,
    drift,
    unshared,
    notes: [
      ...(uncommitted > 0 ? [`It includes uncommitted changes to ${plural(uncommitted, 'file')}.`] : []),
      ...(unnamed > 0 ? [`The handoffs count ${plural(unnamed, 'changed file')} that they had no room to name.`] : []),
      ...(hasDigest ? ['The branch adds a digest, and this report leaves out any handoffs that it rolls up.'] : []),
      ...gaps,
    ],
  });
}
