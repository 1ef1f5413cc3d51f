import type { Project } from '../../project/index.ts';
import { byDate, type Entry } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { rivalsOf } from '../conflicts/marks.ts';
import { type MemoryRecord, readRecords } from './read.ts';
import { isDurable } from './types.ts';

export interface Survey {
  /** Newest first. */
  records: MemoryRecord[];
  /** How many records there are, before the limit. */
  total: number;
  inbox: MemoryRecord[];
  /** The store's pages and digests. */
  pages: MemoryRecord[];
}

/** Reads the whole store, up to `limit` records. Old notes are dropped first, and wanted records last. */
export function surveyMemory(project: Project, limit: number, isWanted: (id: string) => boolean): Survey {
  const catalog = withCatalog(project, (opened) => opened, { withTranscripts: false, withHandoffs: false });
  const entries = catalog.entries
    .filter(({ summary }) => summary.place !== 'archive' && summary.place !== 'worktree')
    .sort((a, b) => byDate(b.summary, a.summary));
  const saved = entries.filter(({ summary }) => summary.kind === 'record' && summary.place !== 'inbox');
  const worthOf = ({ summary }: Entry): number =>
    isWanted(summary.id) ? 2 : Number(isDurable(summary.type) && catalog.isCurrent(summary));
  const kept = new Set(saved.toSorted((a, b) => worthOf(b) - worthOf(a)).slice(0, limit));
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
}
