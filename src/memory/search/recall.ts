import { posix } from 'node:path';
import type { Project } from '../../project/index.ts';
import { linesWithin, unique } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { citesFile } from '../catalog/filters.ts';
import { withWatchedCatalog } from '../catalog/open.ts';
import { type MemoryRecord, readWithRivals } from '../records/read.ts';
import { isDurable } from '../records/types.ts';
import { isPinned, type Retention, retentionRater } from '../retention/score.ts';
import { type RoutedPage, routePages } from '../route/route.ts';
import type { Summary } from '../store/document.ts';
import { matchPassages } from './match.ts';
import { rankingPrior } from './prior.ts';
import { parseQuery } from './query.ts';
import { isRecallable, isRecallableIfRelevant } from './recallable.ts';
import { isStopTerm } from './tokenize.ts';

/** A match this far below the best of its group shares little more than a common word. */
const RELEVANCE_FLOOR = 0.2;
const MAX_RELEVANT = 10;

/** Each group is ranked separately, so that a thousand notes on a topic cannot crowd out its one rule. */
const GROUPS: ((type: string) => boolean)[] = [
  (type) => type === 'constraint',
  (type) => isDurable(type) && type !== 'constraint',
  (type) => !isDurable(type),
];

type Rate = (summary: Summary) => Retention;
type RecallFilter = (summary: Summary) => boolean;

interface RecallRequest {
  objective?: string;
  /** The files that the work has changed. */
  files?: string[];
  /** The space available. No more standing records are read than could fit in it. */
  maxChars: number;
  withTranscripts?: boolean;
  /** Leaves personal records out, for a text that may be committed. */
  sharedOnly?: boolean;
}

interface BriefRecall {
  /** Pinned records, constraints and preferences. */
  standing: MemoryRecord[];
  /** How many of those there are, read or not. */
  standingTotal: number;
  /** The records that relate to the objective or cite a changed file. */
  relevant: MemoryRecord[];
  /** The remaining records with the highest retention scores. */
  others: MemoryRecord[];
  /** How many current records there are, read or not. */
  total: number;
  pages: RoutedPage[];
}

/** The best of each group, then the second best of each, and so on. */
function relevantTo(catalog: Catalog, objective: string, admits: RecallFilter, rate: Rate): Entry[] {
  const query = new Map([...parseQuery(objective)].filter(([term]) => !isStopTerm(term)));
  const ranked = GROUPS.flatMap((isMember) => {
    const passes = (summary: Summary): boolean => isMember(summary.type) && admits(summary);
    // The shortlist would go through every passage in search of a member.
    if (!catalog.entries.some(({ summary }) => passes(summary))) return [];
    const matches = matchPassages(catalog, query, rankingPrior(catalog, passes, rate));
    const floor = (matches[0]?.score ?? 0) * RELEVANCE_FLOOR;
    return matches.filter(({ score }) => score >= floor).map((match, rank) => ({ ...match, rank }));
  });
  return ranked.sort((a, b) => a.rank - b.rank || b.score - a.score).map(({ entry }) => entry);
}

function byRetention(catalog: Catalog, admits: RecallFilter, rate: Rate): Entry[] {
  return catalog.entries
    .filter(({ summary }) => admits(summary))
    .map((entry) => ({ entry, summary: entry.summary, retention: rate(entry.summary) }))
    .filter(({ retention }) => retention.zone !== 'archive-candidate')
    .sort(
      (a, b) =>
        b.retention.score - a.retention.score ||
        b.summary.importance - a.summary.importance ||
        byDate(b.summary, a.summary),
    )
    .map(({ entry }) => entry);
}

/** Pinned records, then constraints and whatever else forbids code, then preferences: these hold whatever the task is. Any other gives -1. */
function standingRank(summary: Summary): number {
  if (isPinned(summary)) return 0;
  if (summary.type === 'constraint' || summary.rule?.forbid.length) return 1;
  return summary.type === 'preference' ? 2 : -1;
}

/** The entries in both lists come first, then the rest alternate between the lists. */
function interleave(byWords: Entry[], byFiles: Entry[]): Entry[] {
  const cited = new Set(byFiles);
  const places = [byWords, byFiles].flatMap((list) => list.map((entry, place) => ({ entry, place })));
  return unique([
    ...byWords.filter((entry) => cited.has(entry)),
    ...places.sort((a, b) => a.place - b.place).map(({ entry }) => entry),
  ]);
}

/** What a brief should hold, each list with the most important first. */
export async function recallForBrief(
  project: Project,
  { objective = '', files = [], maxChars, withTranscripts, sharedOnly }: RecallRequest,
): Promise<BriefRecall> {
  const rate = retentionRater(project);
  const read = (catalog: Catalog): BriefRecall => {
    const mayBeGiven: RecallFilter = (summary) =>
      isRecallableIfRelevant(catalog, summary) && (!sharedOnly || summary.place === 'shared');
    const kept = byRetention(catalog, mayBeGiven, rate);
    const names = new Set(files.map((file) => posix.basename(file)));
    const citesChange = ({ summary }: Entry): boolean =>
      summary.place !== 'personal' &&
      summary.files.some((cited) => names.has(posix.basename(cited.replace(/#.*/, '')))) &&
      files.some((file) => citesFile(summary.files, file));
    const bearing = interleave(
      relevantTo(catalog, objective, mayBeGiven, rate),
      files.length > 0 ? kept.filter(citesChange) : [],
    );
    const isOwn = ({ summary }: Entry): boolean => isRecallable(catalog, summary);
    const own = unique([...bearing, ...kept]).filter(isOwn);
    const standing = own
      .filter(({ summary }) => standingRank(summary) >= 0)
      .sort((a, b) => standingRank(a.summary) - standingRank(b.summary));
    const isStanding = new Set(standing);
    const relevant = bearing.filter((entry) => !isStanding.has(entry)).slice(0, MAX_RELEVANT);
    const others = own.filter((entry) => !isStanding.has(entry) && !relevant.includes(entry));
    // A rival comes with the record that it contradicts, whichever list it was in.
    const given = new Set<string>();
    const readOnce = (entries: Entry[]): MemoryRecord[] =>
      readWithRivals(project, catalog, entries).filter(({ path }) => !given.has(path) && given.add(path));
    const fitting = linesWithin(
      standing.map(({ summary: { type, title, id } }) => `- ${type}: ${title} [${id}]`),
      maxChars,
    );
    return {
      standing: readOnce(standing.slice(0, fitting.length)),
      standingTotal: standing.length,
      relevant: readOnce(relevant),
      others: readOnce(others.slice(0, Math.max(0, MAX_RELEVANT - standing.length - relevant.length))),
      total: own.length + relevant.filter((entry) => !isOwn(entry)).length,
      pages: objective ? routePages(project, catalog, objective) : [],
    };
  };
  return withWatchedCatalog(project, read, { withTranscripts });
}

/** What an agent that takes work over must know: the standing records, those that bear on it first, then others that do. */
export async function recallForWork(
  project: Project,
  subject: string,
  limits: { constraints: number; relevant: number },
): Promise<MemoryRecord[]> {
  const rate = retentionRater(project);
  const read = (catalog: Catalog): MemoryRecord[] => {
    const admits: RecallFilter = (summary) => isRecallable(catalog, summary);
    const isStanding = ({ summary }: Entry): boolean => standingRank(summary) >= 0;
    const relevant = relevantTo(catalog, subject, admits, rate);
    const constraints = [...new Set([...relevant, ...byRetention(catalog, admits, rate)])]
      .filter(isStanding)
      .sort((a, b) => standingRank(a.summary) - standingRank(b.summary));
    const others = relevant.filter((entry) => !isStanding(entry));
    return readWithRivals(project, catalog, [
      ...constraints.slice(0, limits.constraints),
      ...others.slice(0, limits.relevant),
    ]);
  };
  return withWatchedCatalog(project, read, { withTranscripts: false });
}
