import { statSync } from 'node:fs';
import { type Host, MEBIBYTE } from '../../util/index.ts';
import { asDate, type Json, parseObject, stringOf } from './json.ts';
import { readLinesBackwards } from './lines.ts';
import { skipIfUnreadable } from './skipped.ts';

const RECENT_TRANSCRIPTS = 5;
/** How far back the last message is looked for. One image or tool result can take megabytes. */
export const TAIL_BYTES = 4 * MEBIBYTE;

/** The time of a file's last change, or 0 when it does not exist. */
export const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Files by the time of their last change, newest first. One that has just vanished is left out. */
export function newestFirst(paths: string[]): string[] {
  return paths
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ path, changed: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.changed - a.changed || b.path.localeCompare(a.path))
    .map(({ path }) => path);
}

/** The last record that matches, among a transcript's last lines or those that end at the byte `before`. */
export function lastRecord(path: string, matches: (record: Json) => unknown, before?: number): Json | undefined {
  for (const line of readLinesBackwards(path, TAIL_BYTES, before)) {
    const record = parseObject(line);
    if (record && matches(record)) return record;
  }
  return undefined;
}

/** The matching record with the latest `timestamp`, among the last lines of the most recent transcripts. */
export function latestRecord(host: Host, paths: string[], matches: (record: Json) => boolean): Json | undefined {
  return newestFirst(paths)
    .slice(0, RECENT_TRANSCRIPTS)
    .map((path) => skipIfUnreadable(host, path, () => lastRecord(path, matches)))
    .filter((record) => record !== undefined)
    .sort((a, b) => stringOf(b.timestamp).localeCompare(stringOf(a.timestamp)))[0];
}

/** The time of a transcript's last record that `timeOf` takes for a message. The file's own time moves for other reasons too. */
export function lastMessageTime(path: string, timeOf: (record: Json) => unknown): Date {
  const message = lastRecord(path, (record) => asDate(timeOf(record)));
  return asDate(message && timeOf(message)) ?? statSync(path).mtime;
}
