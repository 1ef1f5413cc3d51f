import { git, gitList, listCommits } from '../git/index.ts';
import {
  type Check,
  checksIn,
  commitOf,
  compareWithTree,
  coversCheck,
  findSavedPatch,
  isStandingFailure,
} from '../handoff/index.ts';
import { listItems, type StoredHandoff } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import type { Branch } from './branch.ts';
import { changedCode, isProse } from './branch.ts';
import type { BranchCommit } from './changes.ts';
import { comparable, countUnnamed, mentions } from './files.ts';
import type { ParsedHandoff } from './handoffs.ts';
import { authorOf, isDated } from './summary.ts';

/** The last run of a test or build command, as a handoff recorded it. */
export interface Run extends Check {
  by: string;
  /** The handoff's id. */
  handoff: string;
  /** What git shows to have changed after that handoff. `isOutdated` also covers edits before it. */
  changedSince: string[];
}

export interface RunDisagreements {
  failed: Run[];
  /** The last test run, if it did not fail and code was edited after it. */
  outdated?: Run;
}

export const isTestRun = ({ command }: Run): boolean => checksIn(command).some(({ isTest }) => isTest);

function commitsAfter(project: Project, { commits }: Branch, handoff: StoredHandoff): BranchCommit[] {
  const madeAt = commitOf(handoff);
  if (madeAt && git(project, ['merge-base', '--is-ancestor', madeAt, 'HEAD']) !== undefined) {
    const later = new Set(listCommits(project, [`${madeAt}..HEAD`, '--'])?.map(({ id }) => id));
    return commits.filter(({ id }) => later.has(id));
  }
  // A rebase or an amend has replaced that commit.
  return commits.filter(({ authoredAt }) => isDated(handoff) && authoredAt > handoff.date.getTime());
}

/** Uses the handoff's patch, if available, to find later edits that went into the same commit as the patch's work. */
function editedSincePatch(project: Project, { base }: Branch, handoff: StoredHandoff): string[] {
  const [patch, madeAt] = [findSavedPatch(project, handoff.id), commitOf(handoff)];
  if (!patch || !madeAt) return [];
  const fromBase = gitList(project, ['diff', '-z', '--name-only', '--relative', `${madeAt}...${base.commit}`, '--']);
  if (!fromBase) return [];
  return compareWithTree(project, patch.files).flatMap(({ path, isEdited }) =>
    isEdited && !fromBase.includes(path) ? path : [],
  );
}

/** Whether a file may have been uncommitted when the handoff was written. */
function pendingTest(parsed: ParsedHandoff): (path: string) => boolean {
  const { files, git: state } = parsed.sections;
  const count = Number(/\b(\d+) files? uncommitted\./.exec(state)?.[1] ?? 0);
  if (count === 0) return () => false;
  const listed = `${files}\n${state}`;
  if (countUnnamed(parsed) > 0 || listItems(listed).length < count) return () => true;
  const text = comparable(listed);
  return (path) => mentions(text, comparable(path));
}

/** The code that changed after a handoff. The first change to a file that it left uncommitted is its own work. */
function changedAfter(project: Project, branch: Branch, parsed: ParsedHandoff): string[] {
  const steps = [...commitsAfter(project, branch, parsed.handoff).map(({ changes }) => changes), branch.uncommitted];
  const wasPending = pendingTest(parsed);
  const [seen, edited] = [new Set<string>(), new Set(editedSincePatch(project, branch, parsed.handoff))];
  for (const { path } of steps.flat()) {
    if (seen.has(path) || !wasPending(path)) edited.add(path);
    seen.add(path);
  }
  return changedCode(branch).filter((path) => edited.has(path));
}

/** The last result of each command over several lines of work, newest first. */
function lastRuns(project: Project, branch: Branch, latest: ParsedHandoff[]): Run[] {
  let runs: Run[] = [];
  for (const parsed of latest) {
    const { handoff, work } = parsed;
    const checks = (work?.checks ?? []).filter(({ outcome }) => outcome !== 'unknown');
    const changedSince = checks.length > 0 ? changedAfter(project, branch, parsed) : [];
    const hasEdits = (work?.files ?? []).some((path) => !isProse(path));
    const isReplaced = (run: Run): boolean => checks.some(({ command }) => coversCheck(command, run.command));
    runs = [
      ...checks.map((check) => ({
        ...check,
        isOutdated: check.isOutdated || changedSince.length > 0,
        by: authorOf(handoff),
        handoff: handoff.id,
        changedSince,
      })),
      ...runs.filter((run) => !isReplaced(run)).map((run) => ({ ...run, isOutdated: run.isOutdated || hasEdits })),
    ];
  }
  return runs;
}

export function compareRuns(
  project: Project,
  branch: Branch,
  latest: ParsedHandoff[],
): RunDisagreements & { runs: Run[] } {
  const runs = lastRuns(project, branch, latest);
  // A linter that ran after the last edit does not show that the tests pass.
  const tests = runs.filter(isTestRun);
  const candidates = tests.length > 0 ? tests : runs;
  const isUnproven = candidates.every(({ isOutdated }) => isOutdated);
  return {
    runs,
    failed: runs.filter(isStandingFailure),
    outdated: isUnproven ? candidates.find(({ outcome }) => outcome === 'passed') : undefined,
  };
}
