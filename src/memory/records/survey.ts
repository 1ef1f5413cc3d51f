import type { Project } from '../../project/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { rivalsOf } from '../conflicts/marks.ts';
import { type MemoryRecord, readRecords } from './read.ts';

export interface Survey {
  /** Newest first. */
  records: MemoryRecord[];
  /** How many records there are, before the limit. */
  total: number;
  inbox: MemoryRecord[];
  /** The store's pages and digests. */
  pages: MemoryRecord[];
}

/** Reads the store whole, but for the records past `limit`. Those that `isWanted` picks are the last to go. */
export function surveyMemory(project: Project, limit: number, isWanted: (id: string) => boolean): Survey {
  return withCatalog(
    project,
    (catalog) => {
      const entries = catalog.entries
        .filter(({ summary }) => summary.place !== 'archive' && summary.place !== 'worktree')
        .sort((a, b) => byDate(b.summary, a.summary));
      const saved = entries.filter(({ summary }) => summary.kind === 'record' && summary.place !== 'inbox');
      const wantedFirst = saved.toSorted((a, b) => Number(isWanted(b.summary.id)) - Number(isWanted(a.summary.id)));
      const kept = new Set(wantedFirst.slice(0, limit));
      const records = saved.flatMap((entry) =>
        readRecords(project, catalog, kept.has(entry) ? [entry] : []).map((record) => ({
          ...record,
          // `check` compares only the shared records.
          conflicts: record.place === 'local' ? rivalsOf(project, catalog, entry.summary) : undefined,
        })),
      );
      const inbox = entries.filter(({ summary }) => summary.place === 'inbox');
      const pages = entries.filter(({ summary }) => summary.kind === 'page' || summary.kind === 'digest');
      return {
        records,
        total: saved.length,
        inbox: readRecords(project, catalog, inbox),
        pages: readRecords(project, catalog, pages),
      };
    },
    { withTranscripts: false, withHandoffs: false },
  );
}
