import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Project, readJournal, rewriteJournal, shortHash, startCaches } from '../project/index.ts';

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

/**
 * Repeats the last check's result while its inputs, these files and this build of mixai are as they were. `alsoRead`
 * names the files that only the check itself finds to matter, such as an anchor's in a submodule.
 */
export async function cachedCheck<T extends { alsoRead: string[] }>(
  project: Project,
  inputs: unknown,
  files: string[],
  run: () => Promise<T>,
): Promise<T> {
  const started = Date.now();
  const statsOf = (paths: string[]): number[][] => paths.map((path) => statOf(`${project.root}/${path}`));
  const stats = statsOf(files);
  const state = JSON.stringify([inputs, files, stats, statOf(fileURLToPath(import.meta.url))]);
  const checksumOf = (result: T): string => shortHash(state + JSON.stringify([result, statsOf(result.alsoRead)]), 32);
  const [last] = readJournal(project, JOURNAL) as { checksum?: string; result?: T }[];
  if (Array.isArray(last?.result?.alsoRead) && last.checksum === checksumOf(last.result)) return last.result;
  startCaches(project);
  const result = await run();
  const isSettled = [...stats, ...statsOf(result.alsoRead)].every(
    ([changedAt = 0]) => started - changedAt > SETTLED_MS,
  );
  if (isSettled) rewriteJournal(project, JOURNAL, [{ checksum: checksumOf(result), result }]);
  return result;
}
