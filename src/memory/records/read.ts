import type { Drift } from '../../code/index.ts';
import { listField, textField } from '../../markdown/index.ts';
import { branchOfFile, type Project } from '../../project/index.ts';
import { isMissing, unique } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { type Filters, filterBy } from '../catalog/filters.ts';
import { withCatalog } from '../catalog/open.ts';
import { newerFirst, type Rival, rivalsOf, withRivals } from '../conflicts/marks.ts';
import { uncontradicted } from '../conflicts/uncontradicted.ts';
import type { Rule } from '../rules/rule.ts';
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

export interface MemoryRecord extends Listing {
  body: string;
  facts: string[];
  questions?: string[];
  files: string[];
  tags: string[];
  importance: number;
  supersedes: string[];
  source?: string;
  conversation?: string;
  anchors?: string[];
  quotes?: string[];
  rule?: Rule;
  /** Set by `checkRecords`. */
  drift?: Drift[];
  conflicts?: Rival[];
}

export function toListing(project: Project, catalog: Catalog, summary: Summary): Listing {
  const { id, file, type, title, date, by, place, status } = summary;
  const supersededBy = catalog.supersededBy(summary);
  return {
    id,
    path: shownPath(project, file),
    type,
    title,
    date,
    by,
    place,
    branch: branchOfFile(file),
    supersededBy,
    status,
  };
}

export function toRecord(
  project: Project,
  catalog: Catalog,
  { summary, body, facts, data }: MemoryDocument,
): MemoryRecord {
  const { files, tags, importance, supersedes, source, anchors, rule, questions } = summary;
  const origin = { source, conversation: textField(data, 'conversation') };
  return {
    ...toListing(project, catalog, summary),
    body,
    facts,
    questions,
    files,
    tags,
    importance,
    supersedes,
    ...origin,
    anchors,
    quotes: data.quotes ? listField(data, 'quotes') : undefined,
    rule,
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

/** Records for a model that did not ask for them. One that is contradicted says so, and comes with its rival. */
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
  return withCatalog(
    project,
    (catalog) => {
      const shared = catalog.records().flatMap(({ summary }) => (summary.place === 'shared' ? summary : []));
      const pathsOf = (passes: (summary: Summary) => unknown): string[] =>
        shared.filter(passes).map(({ file }) => shownPath(project, file));
      return {
        live: shared.filter((summary) => catalog.holdsForTeam(summary)),
        retired: pathsOf((summary) => !catalog.holdsForTeam(summary)),
        anchoredNotes: pathsOf(
          (summary) =>
            summary.folder === 'notes' && summary.anchors && !isHistory(summary.type) && catalog.holdsForTeam(summary),
        ),
      };
    },
    { withTranscripts: false, withHandoffs: false },
  );
}
