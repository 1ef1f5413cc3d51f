import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openHistory, type Project, readJournal, rewriteJournal, startCaches } from '../project/index.ts';
import { memoize, shortHash } from '../util/index.ts';

const JOURNAL = 'cache/check.jsonl';
/** Some file systems keep times to two seconds, so a file that is newer could change again unnoticed. */
const SETTLED_MS = 2000;

/** Changes whenever the file does. A file that changed too shortly before `now` has none. */
function stampAt(path: string, now = Number.POSITIVE_INFINITY): string | undefined {
  try {
    const { ctimeMs, mtimeMs, size, ino } = statSync(path);
    return now - ctimeMs > SETTLED_MS ? `${ctimeMs} ${mtimeMs} ${size} ${ino}` : undefined;
  } catch {
    return 'missing';
  }
}

export type FileStamps = (path: string) => string | undefined;

/** The stamps of the project's files, as of this moment. */
export function fileStamps({ root }: Project): FileStamps {
  const now = Date.now();
  return memoize((path: string) => stampAt(`${root}/${path}`, now));
}

/** Changes when mixai is updated or rebuilt. */
export const buildStamp = (): string | undefined => stampAt(fileURLToPath(import.meta.url));

/**
 * Repeats the last check's result while the question, the settings, the history, these files and this build of mixai
 * are as they were. `alsoRead` names files that only the check finds to matter, such as an anchor's in a submodule.
 */
export async function cachedCheck<T extends { alsoRead: string[] }>(
  project: Project,
  question: unknown,
  files: string[],
  run: (project: Project) => Promise<T>,
  stampOf = fileStamps(project),
): Promise<T> {
  const [stamps, history] = [files.map(stampOf), openHistory(project)];
  const state = JSON.stringify([
    question,
    project.settings,
    history.stamp(),
    history.gaps(),
    files,
    stamps,
    buildStamp(),
  ]);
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
