import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openHistory, type Project, readJournal, rewriteJournal, startCaches } from '../project/index.ts';
import { shortHash } from '../util/index.ts';

const JOURNAL = 'cache/check.jsonl';
/** Some file systems keep times to two seconds, so a file that is newer could change again unnoticed. */
const SETTLED_MS = 2000;

/** The time of the file's last change comes first. */
function statOf(path: string): number[] {
  try {
    const { ctimeMs, mtimeMs, size, ino } = statSync(path);
    return [ctimeMs, mtimeMs, size, ino];
  } catch {
    return [];
  }
}

/** Changes when mixai is updated or rebuilt. */
export const buildStamp = (): string => statOf(fileURLToPath(import.meta.url)).join();

/**
 * Repeats the last check's result while the question, the settings, the history, these files and this build of mixai
 * are as they were. `alsoRead` names files that only the check finds to matter, such as an anchor's in a submodule.
 */
export async function cachedCheck<T extends { alsoRead: string[] }>(
  project: Project,
  question: unknown,
  files: string[],
  run: (project: Project) => Promise<T>,
): Promise<T> {
  const statsOf = (paths: string[]): number[][] => paths.map((path) => statOf(`${project.root}/${path}`));
  const [started, stats, history] = [Date.now(), statsOf(files), openHistory(project)];
  const state = JSON.stringify([
    question,
    project.settings,
    history.stamp(),
    history.gaps(),
    files,
    stats,
    buildStamp(),
  ]);
  const checksumOf = (result: T): string => shortHash(state + JSON.stringify([result, statsOf(result.alsoRead)]), 32);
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
  const isSettled = [...stats, ...statsOf(result.alsoRead)].every(
    ([changedAt = 0]) => started - changedAt > SETTLED_MS,
  );
  if (isSettled && !hasWarned) rewriteJournal(project, JOURNAL, [{ checksum: checksumOf(result), result }]);
  return result;
}
