import type { Project } from '../../project/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { withWatchedCatalog } from '../catalog/open.ts';
import { type MemoryRecord, readRecords } from '../records/read.ts';
import { isDurable } from '../records/types.ts';
import { type Retention, retentionRater } from '../retention/score.ts';
import { type RoutedPage, routePages } from '../route/route.ts';
import type { Summary } from '../store/document.ts';
import { matchPassages } from './match.ts';
import { rankingPrior } from './prior.ts';
import { parseQuery } from './query.ts';
import { isRecallable } from './recallable.ts';
import { isStopTerm } from './tokenize.ts';

/** A match this far below the best of its group shares little more than a common word. */
const RELEVANCE_FLOOR = 0.2;

/** Each group is ranked apart, so that a thousand notes on a topic cannot crowd out its one rule. */
const GROUPS: ((type: string) => boolean)[] = [
  (type) => type === 'constraint',
  (type) => isDurable(type) && type !== 'constraint',
  (type) => !isDurable(type),
];

type Rate = (summary: Summary) => Retention;
type RecallFilter = (summary: Summary) => boolean;

interface RecallRequest {
  objective?: string;
  limit: number;
  withTranscripts?: boolean;
  /** Leaves personal records out, for a text that may be committed. */
  sharedOnly?: boolean;
}

/** The best of each group, then the second best of each, and so on. */
function relevantTo(catalog: Catalog, objective: string, admits: RecallFilter, rate: Rate): Entry[] {
  const query = new Map([...parseQuery(objective)].filter(([term]) => !isStopTerm(term)));
  const ranked = GROUPS.flatMap((isMember) => {
    const passes = (summary: Summary): boolean => isMember(summary.type) && admits(summary);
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

/** What a brief should hold: the pages and current records that bear on the objective, then records by retention score. */
export async function recallForBrief(
  project: Project,
  { objective = '', limit, withTranscripts, sharedOnly }: RecallRequest,
): Promise<{ records: MemoryRecord[]; pages: RoutedPage[] }> {
  const rate = retentionRater(project);
  return withWatchedCatalog(
    project,
    (catalog) => {
      const admits: RecallFilter = (summary) =>
        isRecallable(catalog, summary) && (!sharedOnly || summary.place === 'shared');
      const relevant = new Set(relevantTo(catalog, objective, admits, rate));
      const entries = relevant.size >= limit ? relevant : new Set([...relevant, ...byRetention(catalog, admits, rate)]);
      return {
        records: readRecords(project, catalog, [...entries].slice(0, limit)),
        pages: objective ? routePages(project, catalog, objective) : [],
      };
    },
    { withTranscripts },
  );
}

/** What an agent that takes work over must know: the constraints, those that bear on it first, then other records that do. */
export async function recallForWork(
  project: Project,
  subject: string,
  limits: { constraints: number; relevant: number },
): Promise<MemoryRecord[]> {
  const rate = retentionRater(project);
  const read = (catalog: Catalog): MemoryRecord[] => {
    const admits: RecallFilter = (summary) => isRecallable(catalog, summary);
    const isConstraint = ({ summary }: Entry): boolean => summary.type === 'constraint';
    const relevant = relevantTo(catalog, subject, admits, rate);
    const constraints = [...new Set([...relevant, ...byRetention(catalog, admits, rate)])].filter(isConstraint);
    const others = relevant.filter((entry) => !isConstraint(entry));
    return readRecords(project, catalog, [
      ...constraints.slice(0, limits.constraints),
      ...others.slice(0, limits.relevant),
    ]);
  };
  return withWatchedCatalog(project, read, { withTranscripts: false });
}
