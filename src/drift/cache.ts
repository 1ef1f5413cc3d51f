import { fileStamps } from '../git/index.ts';
import { openHistory, type Project, readJournal, rewriteJournal, startCaches } from '../project/index.ts';
import { shortHash } from '../util/index.ts';
import type { Snapshot } from './repo/snapshot.ts';

const JOURNAL = 'cache/check.jsonl';

/**
 * Repeats the last check's result while the question, the settings, the history, these files and this build of mixai
 * are as they were. `alsoRead` names files that only the check finds to matter, such as an anchor's in a submodule.
 */
export async function cachedCheck<T extends { alsoRead: string[] }>(
  project: Project,
  question: unknown,
  files: string[],
  run: (project: Project) => Promise<T>,
  { stampOf = fileStamps(project), untracked }: Snapshot,
): Promise<T> {
  const [stamps, history] = [files.map(stampOf), openHistory(project, { untracked })];
  const state = JSON.stringify([question, project.settings, history.stamp(), history.gaps(), files, stamps]);
  const checksumOf = (result: T): string =>
    shortHash(state + JSON.stringify([result, result.alsoRead.map(stampOf)]), 32);
  const [last] = readJournal(project, JOURNAL) as { checksum?: string; result?: T }[];
  if (Array.isArray(last?.result?.alsoRead) && last.checksum === checksumOf(last.result)) return last.result;

  startCaches(project);
  // A result that came with a warning is not kept, so that the warning is given again.
  let hasWarned = false;
  const warn = (message: string): void => {
    hasWarned = true;
    project.host.warn(message);
  };
  const result = await run({ ...project, host: { ...project.host, warn } });
  const isSettled = ![...stamps, ...result.alsoRead.map(stampOf)].includes(undefined);
  if (isSettled && !hasWarned) rewriteJournal(project, JOURNAL, [{ checksum: checksumOf(result), result }]);
  return result;
}
