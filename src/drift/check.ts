import { applyPlan, diffPlan } from '../edits/index.ts';
import { mergeBase } from '../git/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { isNewerThan, readBaseline, writeBaseline } from './baseline.ts';
import { cachedCheck } from './cache.ts';
import type { Checker } from './contract.ts';
import { planFixes } from './fix.ts';
import { notePaths } from './pages/agent-notes.ts';
import { discoverPages, discoverRecords, namedPages, pagesAt } from './pages/discover.ts';
import type { PageSource } from './pages/page.ts';
import type { Result } from './repeats.ts';
import type { LiveRecords } from './repo/records.ts';
import { type Repo, withRepo } from './repo/repo.ts';
import { type Snapshot, snapshotAt, withOutsideFiles, workingTree } from './repo/snapshot.ts';
import { type DriftReport, type Issue, scoreOf } from './report.ts';
import { runCheckers, timeOfCheck } from './run.ts';

export interface CheckOptions {
  /** Files or folders, from the working directory. Without them, all memory and instructions are checked. */
  files?: string[];
  /** Report only the drift that is not there at the merge base with this ref. */
  since?: string;
  /** Also report what is merely suspicious, as info. */
  strict?: boolean;
  minScore?: number;
  /** Repair what is certain, and report what remains. */
  fix?: boolean;
  /** Change nothing, and give the diff that `fix` would make. */
  dryRun?: boolean;
}

type RunOptions = CheckOptions & { records?: LiveRecords };

const issuesOf = (results: Result[]): Issue[] => results.map(({ issue }) => issue);

/** Checks memory against the repository. It changes no file of the project unless `fix` is set. */
export async function checkDrift(
  project: Project,
  checkers: Checker[],
  options: CheckOptions = {},
): Promise<DriftReport> {
  warnOfUnknownCheckers(project, checkers);
  const commit = options.since === undefined ? undefined : mergeBase(project, options.since);
  const { report, results } = await measure(project, checkers, options, commit);
  if (!options.fix && !options.dryRun) return report;
  const plan = planFixes(project, results);
  if (options.dryRun) return { ...report, diff: await diffPlan(project, plan) };
  applyPlan(project, plan);
  const after = plan.length > 0 ? (await measure(project, checkers, options, commit)).report : report;
  return { ...after, fixed: report.issues.filter(({ fixable }) => fixable) };
}

/** Accepts today's findings, so that only new ones are reported. With `files`, other files' entries stay. */
export async function updateBaseline(
  project: Project,
  checkers: Checker[],
  options: Pick<CheckOptions, 'files' | 'strict'> = {},
): Promise<{ path: string; accepted: number }> {
  const records = await discoverRecords(project);
  const { snapshot, sources } = await findPages(project, { ...options, records });
  const found = await withRepo(project, snapshot, sources, (repo) =>
    runCheckers(project, repo, sources, checkers, { ...options, records }),
  );
  const others = options.files?.length
    ? readBaseline(project).filter(({ file }) => !sources.some(({ path }) => path === file))
    : [];
  const issues = [
    ...others,
    ...issuesOf(found.filter(({ finding: { page } }) => page.kind !== 'handoff' && !page.savedAt)),
  ];
  return { path: writeBaseline(project, issues), accepted: issues.length };
}

/** Runs one checker on all pages, apart from the score, the baseline and the cached result. */
export async function runAlone(project: Project, checker: Checker): Promise<Issue[]> {
  const { snapshot, sources } = await findPages(project, {});
  return issuesOf(
    await withRepo(project, snapshot, sources, (repo) => runCheckers(project, repo, sources, [checker], {})),
  );
}

async function findPages(
  project: Project,
  { files = [], records }: RunOptions,
): Promise<{ snapshot: Snapshot; sources: PageSource[] }> {
  const snapshot = await workingTree(project);
  if (files.length === 0) return { snapshot, sources: await discoverPages(project, snapshot, records) };
  const sources = await namedPages(project, snapshot, files);
  if (!sources.some(({ savedAt }) => savedAt)) return { snapshot, sources };
  // A note may link to other notes that the user did not name.
  const notes = (await notePaths(project)).map((path) => projectPath(project, path));
  return { snapshot: withOutsideFiles(project, snapshot, notes), sources };
}

/** With a commit, it reports only what the same check does not find there. `results` is for a repair. */
async function measure(
  project: Project,
  checkers: Checker[],
  given: CheckOptions,
  commit: string | undefined,
): Promise<{ report: DriftReport; results: Result[] }> {
  const baseline = readBaseline(project);
  const options = { ...given, records: await discoverRecords(project) };
  const { snapshot, sources } = await findPages(project, options);
  let results: Result[] = [];
  const run = (
    project: Project,
  ): Promise<{ found: Issue[]; foundBefore: Issue[]; gaps: string[]; alsoRead: string[] }> =>
    withRepo(
      project,
      snapshot,
      sources,
      async (repo) => {
        results = await runCheckers(project, repo, sources, checkers, options);
        const foundBefore = commit ? await issuesAt(project, commit, checkers, sources, repo, options) : [];
        return { found: issuesOf(results), foundBefore, gaps: repo.history.gaps(), alsoRead: [...repo.view.visited] };
      },
      commit,
    );
  const question = [commit, sources, checkers.map(({ id }) => id), options.strict, options.files, timeOfCheck(project)];
  const files = [...snapshot.files, ...(snapshot.outside ?? []), ...sources.map(({ path }) => path)];
  // When git ignores the store, its notes are in neither list.
  const listed = new Set(files);
  for (const path of options.records?.paths ?? []) if (!listed.has(path)) files.push(path);
  const isRepair = options.fix || options.dryRun;
  const { found, foundBefore, gaps } = await (isRepair
    ? run(project)
    : cachedCheck(project, question, files, run, snapshot));
  const hasBreaches = commit && found.some(({ checker }) => checker === 'rule');
  const ordered = hasBreaches ? await (await import('./pages/code.ts')).oldCodeFirst(project, commit, found) : found;
  const current = ordered.filter(isNewerThan(baseline));
  const before = foundBefore.filter(isNewerThan(baseline));
  const issues = current.filter(isNewerThan(before));
  const score = scoreOf(issues);
  const report: DriftReport = {
    score,
    passed:
      score >= (options.minScore ?? project.settings.check.minScore) &&
      !issues.some(({ severity }) => severity === 'error'),
    filesChecked: sources.length,
    issues,
    notes:
      sources.length > 0 || options.records
        ? gaps
        : ['Found no memory or agent instructions here. Name a file to check it.'],
    baselined: found.length - current.length,
    since: commit ? { commit, scoreBefore: scoreOf(before), scoreAfter: scoreOf(current) } : undefined,
  };
  const reported = new Set(issues);
  return { report, results: results.filter(({ issue }) => reported.has(issue)) };
}

/** What the same check finds at a commit, with each page under the name that it has now. */
async function issuesAt(
  project: Project,
  commit: string,
  checkers: Checker[],
  sources: PageSource[],
  now: Repo,
  options: RunOptions,
): Promise<Issue[]> {
  const snapshot = snapshotAt(project, commit);
  const candidates = await pagesAt(project, snapshot, sources);
  const moves = await now.follow(candidates.map(({ path }) => path));
  const checked = new Set(sources.map(({ path }) => path));
  const currentName = (path: string): string => moves.get(path)?.now ?? path;
  const then = candidates.filter(
    ({ path, kind }) =>
      checked.has(currentName(path)) || (!options.files?.length && kind !== 'record' && kind !== 'handoff'),
  );
  const results = await withRepo(project, snapshot, then, (repo) =>
    runCheckers(project, repo, then, checkers, options),
  );
  for (const [path, move] of await now.follow(
    results.flatMap(({ finding: { page } }) => (page.kind === 'code' ? page.path : [])),
  ))
    moves.set(path, move);
  return issuesOf(results).map((issue) => ({
    ...issue,
    file: currentName(issue.file),
    text: issue.text === issue.file ? currentName(issue.file) : issue.text,
  }));
}

function warnOfUnknownCheckers({ settings, host }: Project, checkers: Checker[]): void {
  for (const id of Object.keys(settings.check.checkers)) {
    if (!checkers.some((checker) => checker.id === id))
      host.warn(`config.json: ignoring the unknown checker "check.checkers.${id}".`);
  }
}
