import type { Project } from '../../project/index.ts';
import { memoize, pick, unique } from '../../util/index.ts';
import { CacheFault } from '../catalog/cache-folder.ts';
import { byDate, type Catalog, compareText, type Entry } from '../catalog/catalog.ts';
import { withRecords } from '../catalog/open.ts';
import type { Summary } from '../store/document.ts';
import { conflictBetween, likelyRivals, MIN_NEARNESS, nearness, statesWhatHolds } from './find.ts';

/** The record that an answer contradicts. */
export interface Rival {
  id: string;
  title: string;
  isNewer: boolean;
}

const MAX_RIVALS = 3;
const MAX_NEAREST = 3;
const RECORD_FILE = /^(?:local\/)?(?:decisions|notes)\//;

/** Personal records yield to the project's, and another worktree's records do not apply here yet. */
const isLive = (catalog: Catalog, summary: Summary): boolean =>
  summary.kind === 'record' && (summary.place === 'shared' || summary.place === 'local') && catalog.isCurrent(summary);

const neighbours = new WeakMap<Catalog, (summary: Summary) => Entry[]>();

/** The live records that may be about the same thing. */
function neighboursOf(catalog: Catalog, record: Summary): Entry[] {
  let find = neighbours.get(catalog);
  if (!find) {
    const holdersOf = catalog.holdersAmong(RECORD_FILE);
    find = memoize((summary: Summary) =>
      unique(
        likelyRivals(summary, holdersOf, catalog.lengths.length).flatMap((passage) => catalog.ownerOf(passage) ?? []),
      ).filter((entry) => entry.summary.id !== summary.id && isLive(catalog, entry.summary)),
    );
    neighbours.set(catalog, find);
  }
  return find(record);
}

/** A shared record's conflicts may be committed, so they never include a private record. */
function rivalEntries(catalog: Catalog, summary: Summary): Entry[] {
  if (!isLive(catalog, summary) || !statesWhatHolds(summary)) return [];
  return neighboursOf(catalog, summary)
    .filter(
      ({ summary: other }) =>
        (other.place === 'shared' || summary.place === 'local') && conflictBetween(summary, other),
    )
    .sort((a, b) => byDate(b.summary, a.summary))
    .slice(0, MAX_RIVALS);
}

/** The live records that contradict this one, the newest first. Undefined when there are none. */
export function rivalsOf(project: Project, catalog: Catalog, summary: Summary): Rival[] | undefined {
  let entries: Entry[];
  try {
    entries = rivalEntries(catalog, summary);
  } catch (error) {
    // A hit is made after its catalog was opened, where a damaged cache is no longer retried.
    if (!(error instanceof CacheFault)) throw error;
    entries = withRecords(project, (fresh) => rivalEntries(fresh, summary));
  }
  const rivals = entries.map(({ summary: other }) => ({
    ...pick(other, 'id', 'title'),
    isNewer: byDate(other, summary) > 0,
  }));
  return rivals.length > 0 ? rivals : undefined;
}

/** The entries, each with the records that contradict it. */
export const withRivals = (catalog: Catalog, entries: Entry[]): Entry[] =>
  unique(entries.flatMap((entry) => [entry, ...rivalEntries(catalog, entry.summary)]));

/** The live records that are most nearly about the same thing, for a model to judge. */
export function nearestTo(catalog: Catalog, summary: Summary): Summary[] {
  return neighboursOf(catalog, summary)
    .map(({ summary: other }) => ({ other, near: nearness(summary, other) }))
    .filter(({ near }) => near >= MIN_NEARNESS)
    .sort((a, b) => b.near - a.near || byDate(b.other, a.other))
    .slice(0, MAX_NEAREST)
    .map(({ other }) => other);
}

/** Groups results that contradict each other at the position of the best one, with the newer first. */
export function newerFirst<T extends { id: string; date?: string; conflicts?: Rival[] }>(answers: T[]): T[] {
  const names = (one: T, other: T): Rival | undefined => one.conflicts?.find(({ id }) => id === other.id);
  const order = (a: T, b: T): number => compareText(b.date ?? '', a.date ?? '') || compareText(b.id, a.id);
  return unique(
    answers.flatMap((answer) =>
      answers.filter((other) => other === answer || names(answer, other) || names(other, answer)).sort(order),
    ),
  );
}

export function conflictLine(rivals: Rival[] = []): string | undefined {
  const named = rivals.map(({ id, title, isNewer }) => `the ${isNewer ? 'newer' : 'older'} ${id}, "${title}"`);
  return named.length > 0 ? `Conflicts with ${named.join(', and ')}.` : undefined;
}
