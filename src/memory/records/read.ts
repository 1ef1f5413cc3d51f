import type { Drift } from '../../code/index.ts';
import { listField, textField } from '../../markdown/index.ts';
import { branchOfFile, type Project } from '../../project/index.ts';
import { isMissing, pick, unique } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { type Filters, filterBy } from '../catalog/filters.ts';
import { withCatalog } from '../catalog/open.ts';
import { newerFirst, type Rival, rivalsOf, withRivals } from '../conflicts/marks.ts';
import { uncontradicted } from '../conflicts/uncontradicted.ts';
import { DamagedFile, type MemoryDocument, readDocument, type Summary } from '../store/document.ts';
import type { Place } from '../store/layout.ts';
import { shownPath } from '../store/scan.ts';
import { isHistory } from './types.ts';

/** A record, or any other file of memory, in one line. */
export interface Listing {
  id: string;
  path: string;
  type: string;
  title: string;
  /** ISO. A handwritten file may have none. */
  date?: string;
  by?: string;
  place: Place;
  /** For a record of another worktree, its branch. */
  branch?: string;
  supersededBy?: string;
  status?: string;
}

export interface MemoryRecord
  extends Listing,
    Pick<Summary, 'questions' | 'files' | 'tags' | 'importance' | 'supersedes' | 'source' | 'anchors' | 'rule'> {
  body: string;
  facts: string[];
  conversation?: string;
  quotes?: string[];
  /** Set by `checkRecords`. */
  drift?: Drift[];
  conflicts?: Rival[];
}

export function toListing(project: Project, catalog: Catalog, summary: Summary): Listing {
  return {
    id: summary.id,
    path: shownPath(project, summary.file),
    ...pick(summary, 'type', 'title', 'date', 'by', 'place'),
    branch: branchOfFile(summary.file),
    supersededBy: catalog.supersededBy(summary),
    status: summary.status,
  };
}

export function toRecord(project: Project, catalog: Catalog, document: MemoryDocument): MemoryRecord {
  const { summary, data } = document;
  return {
    ...toListing(project, catalog, summary),
    ...pick(document, 'body', 'facts'),
    ...pick(summary, 'questions', 'files', 'tags', 'importance', 'supersedes', 'source'),
    conversation: textField(data, 'conversation'),
    anchors: summary.anchors,
    quotes: data.quotes ? listField(data, 'quotes') : undefined,
    rule: summary.rule,
  };
}

/** Undefined when another process has just removed or damaged the file. */
export function readEntry(project: Project, { source, summary }: Entry): MemoryDocument | undefined {
  try {
    return readDocument(project, source, summary);
  } catch (error) {
    if (isMissing(error) || error instanceof DamagedFile) return undefined;
    throw error;
  }
}

export function readRecords(project: Project, catalog: Catalog, entries: Entry[]): MemoryRecord[] {
  return entries.flatMap((entry) => {
    const document = readEntry(project, entry);
    return document ? toRecord(project, catalog, document) : [];
  });
}

/** Reads records for a model that did not ask for them. A contradicted record is marked, and comes with the other. */
export function readWithRivals(project: Project, catalog: Catalog, entries: Entry[]): MemoryRecord[] {
  const settled = uncontradicted(project, catalog, entries);
  const all = unique(entries.flatMap((entry) => (settled.has(entry) ? entry : withRivals(catalog, [entry]))));
  const records = all.flatMap((entry) =>
    readRecords(project, catalog, [entry]).map((record) => ({
      ...record,
      conflicts: settled.has(entry) ? undefined : rivalsOf(project, catalog, entry.summary),
    })),
  );
  return newerFirst(records);
}

/** Every record, newest first: superseded ones, and those under `local/`, included. */
export function listRecords(project: Project, filters: Filters = {}): MemoryRecord[] {
  return withCatalog(project, (catalog) => {
    const passes = filterBy(project, catalog, { includeSuperseded: true, ...filters });
    const entries = catalog.records().filter(({ summary }) => passes(summary));
    entries.sort((a, b) => byDate(b.summary, a.summary));
    return readRecords(project, catalog, entries);
  });
}

/** The shared records that hold, the paths of those that no longer do, and those of the current notes that have anchors. */
export function standingRecords(project: Project): { live: Summary[]; retired: string[]; anchoredNotes: string[] } {
  const catalog = withCatalog(project, (opened) => opened, { withTranscripts: false, withHandoffs: false });
  const shared = catalog.records().flatMap(({ summary }) => (summary.place === 'shared' ? summary : []));
  const live = shared.filter((summary) => catalog.holdsForTeam(summary));
  const pathOf = ({ file }: Summary): string => shownPath(project, file);
  return {
    live,
    retired: shared.filter((summary) => !catalog.holdsForTeam(summary)).map(pathOf),
    anchoredNotes: live
      .filter(({ folder, anchors, type }) => folder === 'notes' && anchors && !isHistory(type))
      .map(pathOf),
  };
}
