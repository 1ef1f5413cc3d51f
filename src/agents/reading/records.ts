import type { Host } from '../../util/index.ts';
import type { Json } from './json.ts';
import { readLines } from './lines.ts';
import { SkippedRecords } from './skipped.ts';

/** A transcript's records in order. When they have all been read, the user is told of damaged lines. */
export function* readRecords(host: Host, path: string): Generator<Json> {
  const skipped = new SkippedRecords(host, path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    const record = skipped.parse(line, ++lineNumber);
    if (record) yield record;
  }
  skipped.report();
}

/** The records from the root to the last one, of a transcript in which each names its parent. Null marks a root. */
export function* readBranch(host: Host, path: string, keys: { id: string; parent: string }): Generator<Json> {
  const skipped = new SkippedRecords(host, path);
  const lineOfId = new Map<unknown, number>();
  const parents = new Map<number, number>();
  let [lineNumber, last] = [0, 0];
  for (const line of readLines(path)) {
    const record = skipped.parse(line, ++lineNumber);
    if (!record) continue;
    // A record whose parent was on a damaged line, or that names none, follows the one before it.
    parents.set(lineNumber, record[keys.parent] === null ? 0 : (lineOfId.get(record[keys.parent]) ?? last));
    if (record[keys.id] !== undefined) lineOfId.set(record[keys.id], lineNumber);
    last = lineNumber;
  }
  const branch = new Set<number>();
  for (; last > 0; last = parents.get(last) ?? 0) branch.add(last);
  lineNumber = 0;
  for (const line of readLines(path)) {
    const record = branch.has(++lineNumber) && skipped.parse(line, lineNumber);
    if (record) yield record;
  }
  skipped.report();
}
