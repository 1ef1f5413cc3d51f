import type { Project } from '../../project/index.ts';
import { clip, joinLines, pick, plural } from '../../util/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { type Filters, filterBy } from '../catalog/filters.ts';
import { withCatalog } from '../catalog/open.ts';
import { marksOf } from '../search/hit.ts';
import { type Listing, toListing } from './read.ts';

export interface RecordList {
  /** Newest first. */
  records: (Listing & { tags: string[]; importance: number })[];
  /** How many pass the filters, before the limit. */
  total: number;
}

/** Lists from the index alone, without the text. Records only, unless `type` names another kind. */
export function browseMemory(
  project: Project,
  request: Filters & { limit?: number; includeArchived?: boolean },
): RecordList {
  return withCatalog(project, (catalog) => {
    const passes = filterBy(project, catalog, { ...request, type: request.type?.length ? request.type : 'record' });
    const summaries = catalog.entries
      .filter(({ source, summary }) => source.slice === 0 && (request.includeArchived || summary.place !== 'archive'))
      .map(({ summary }) => summary)
      .filter(passes)
      .sort((a, b) => byDate(b, a));
    const records = summaries.slice(0, request.limit).map((summary) => ({
      ...toListing(project, catalog, summary),
      ...pick(summary, 'tags', 'importance'),
    }));
    return { records, total: summaries.length };
  });
}

export function renderList({ records, total }: RecordList): string {
  if (total === 0) return 'No records. Save one with: mixai remember "…"';
  const lines = records.map(
    (record) => `${record.id}  (${[record.type, ...marksOf(record)].join(', ')})\n  ${clip(record.title, 120)}`,
  );
  const rest = total - records.length;
  return joinLines([...lines, rest > 0 && `${plural(rest, 'older record')} left out. Raise the limit, or filter.`]);
}
