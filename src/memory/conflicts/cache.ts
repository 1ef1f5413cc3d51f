import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import { byDate } from '../catalog/catalog.ts';
import type { Summary } from '../store/document.ts';
import { type Conflict, conflictBetween, findConflicts } from './find.ts';

const JOURNAL = 'cache/conflicts.jsonl';

/** A record's key changes with anything that bears on a conflict. */
const keyOf = ({ file, fingerprints, type, status, files, holdsWith, rule }: Summary): string =>
  `${file} ${fingerprints[0]} ${type} ${status ?? ''} ${files} ${holdsWith ?? ''} ${rule?.applies ?? ''}`;

/** Every conflict among these records. Two that this build has compared before, as they are now, are not compared again. */
export function cachedConflicts(project: Project, records: Summary[]): Conflict[] {
  const build = statSync(fileURLToPath(import.meta.url)).mtimeMs;
  const [last] = readJournal(project, JOURNAL);
  const isValid = last?.build === build && Array.isArray(last.compared) && Array.isArray(last.pairs);
  const { compared = [], pairs = [] } = (isValid ? last : {}) as { compared?: string[]; pairs?: string[][] };
  const byKey = new Map(records.map((record) => [keyOf(record), record]));
  const known = new Set(compared.flatMap((key) => byKey.get(key) ?? []));
  const kept = pairs.flatMap((pair) => {
    const [a, b] = [pair].flat().map((key) => byKey.get(key));
    return (a && b && conflictBetween(a, b)) || [];
  });
  const isUnchanged = known.size === records.length;
  const conflicts = isUnchanged ? kept : [...kept, ...findConflicts(records, known)];
  if (!isUnchanged) {
    const found = conflicts.map(({ newer, older }) => [keyOf(newer), keyOf(older)]);
    rewriteJournal(project, JOURNAL, [{ build, compared: [...byKey.keys()], pairs: found }]);
  }
  return conflicts.sort((a, b) => byDate(a.newer, b.newer) || byDate(a.older, b.older));
}
