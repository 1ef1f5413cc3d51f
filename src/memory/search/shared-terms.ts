import type { Project } from '../../project/index.ts';
import { unique } from '../../util/index.ts';
import { byDate, type Entry } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { rivalsOf } from '../conflicts/marks.ts';
import { type MemoryRecord, readRecords } from '../records/read.ts';
import { isRecallableIfRelevant } from './recallable.ts';

const RECORD_FILE = /^(?:local\/(?:personal\/|worktrees\/[^/]+\/)?)?(?:decisions|notes)\//;
const CANDIDATES = 8;
/** A term is too common to count when the records that have it exceed both of these limits. */
const COMMON = { records: 10, share: 0.1 };

/** The current records that have the most, and the rarest, of these terms, each with those that it has. */
export function recordsSharingTerms(
  project: Project,
  terms: Set<string>,
): { record: MemoryRecord; shared: string[] }[] {
  return withCatalog(
    project,
    (catalog) => {
      const total = catalog.entries.filter(({ row }) => RECORD_FILE.test(row.file)).length;
      const holdersOf = catalog.holdersAmong(RECORD_FILE);
      const found = new Map<Entry, { shared: string[]; score: number }>();
      for (const term of terms) {
        const holders = unique(holdersOf(term).map((passage) => catalog.ownerOf(passage) as Entry));
        if (holders.length > Math.max(COMMON.records, total * COMMON.share)) continue;
        for (const entry of holders) {
          const { shared, score } = found.get(entry) ?? { shared: [], score: 0 };
          found.set(entry, { shared: [...shared, term], score: score + Math.log(1 + total / holders.length) });
        }
      }
      return [...found]
        .filter(([{ summary }]) => isRecallableIfRelevant(catalog, summary))
        .sort(([a, first], [b, second]) => second.score - first.score || byDate(b.summary, a.summary))
        .slice(0, CANDIDATES)
        .flatMap(([entry, { shared }]) =>
          readRecords(project, catalog, [entry]).map((record) => ({
            record: { ...record, conflicts: rivalsOf(project, catalog, entry.summary) },
            shared,
          })),
        );
    },
    { withTranscripts: false },
  );
}
