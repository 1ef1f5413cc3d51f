import { type Project, readJournal, rewriteJournal } from '../../project/index.ts';
import type { Catalog, Entry } from '../catalog/catalog.ts';
import { INDEX_VERSION } from '../catalog/segment.ts';
import { withRivals } from './marks.ts';

const JOURNAL = 'cache/uncontradicted.jsonl';

/** A cache key that changes with any record, and daily in case of an upgrade. Undefined if a file has just changed. */
function stateOf(project: Project, catalog: Catalog): string | undefined {
  const stamps = catalog.entries.flatMap(({ row }) =>
    /(?:^|\/)(?:decisions|notes)\//.test(row.file) ? row.stamp : [],
  );
  const sum = stamps.reduce((total, stamp) => (total + (stamp % 2 ** 48)) % 2 ** 48, 0);
  return stamps.includes(0) ? undefined : [INDEX_VERSION, project.host.now().toDateString(), stamps.length, sum].join();
}

/** The entries that no record contradicts. Finding them takes a tenth of a session's start, so the result is cached. */
export function uncontradicted(project: Project, catalog: Catalog, entries: Entry[]): Set<Entry> {
  if (entries.length === 0) return new Set();
  const state = stateOf(project, catalog);
  const [kept] = readJournal(project, JOURNAL);
  const known = new Set(state && kept?.state === state && Array.isArray(kept.files) ? kept.files : []);
  const found = entries.filter((entry) => !known.has(entry.row.file) && withRivals(catalog, [entry]).length === 1);
  for (const { row } of found) known.add(row.file);
  if (state && found.length > 0) rewriteJournal(project, JOURNAL, [{ state, files: [...known] }]);
  return new Set(entries.filter(({ row }) => known.has(row.file)));
}
