import { memoize } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { BM25, loadIndex, type Postings } from '../catalog/text-index.ts';
import type { Query, Related } from './query.ts';
import { type Prior, shortlist } from './shortlist.ts';

export type { Prior };

export interface Ranked {
  entry: Entry;
  /** The passage's place in its entry. */
  passage: number;
  score: number;
  /** Set by a search, for a passage that may be about something else. */
  isWeak?: boolean;
}

export interface Match extends Ranked {
  /** The sum of its terms' BM25 scores, without the prior and the reward for matching several. */
  bm25: number;
  /** Roughly `bm25` divided by the score of a passage that has each of the query's own words once. */
  coverage: number;
}

const MIN_SHORTLIST = 100;
/** The share of its weight that a related word keeps in a passage that also has the query's word. */
const REDUNDANT_SHARE = 0.3;
/** A related word may be meant in another sense, so it counts less towards coverage than towards the rank. */
const RELATED_COVERAGE = 0.65;

/** Sorts the best first. Equal scores go by date and name, never by the order of the cache. */
export function byScore(a: Ranked, b: Ranked): number {
  return (
    b.score - a.score ||
    byDate(b.entry.summary, a.entry.summary) ||
    a.entry.source.slice - b.entry.source.slice ||
    a.passage - b.passage
  );
}

/** What a passage of average length scores for one occurrence of the term. */
export function worthOf({ passages }: Postings, { passageCount }: Catalog): number {
  return (1 + BM25.d) * Math.log(1 + (passageCount - passages.length + 0.5) / (passages.length + 0.5));
}

/** The best passages that have any of the query's terms, as MiniSearch scores them, times their prior. */
export function matchPassages(
  catalog: Catalog,
  query: Query,
  prior: Prior,
  limit = 0,
  related: Related = new Map(),
): Match[] {
  const postingsOf = memoize((term: string) => catalog.postings(term));
  const terms = [...query.keys()].map(postingsOf);
  const priors = shortlist(catalog, query, terms, prior, Math.max(MIN_SHORTLIST, limit * 4));
  if (priors.size === 0) return [];
  const index = loadIndex(terms, priors.keys(), catalog);
  const worth = (term: string): number => worthOf(postingsOf(term), catalog);
  const standIns = new Set([...related.values()].flat());
  const asked = [...query.keys()].filter((term) => query.get(term) === 1);
  const added = [...query.keys()].filter((term) => query.get(term) !== 1 && !standIns.has(term));
  const full = (asked.length > 0 ? asked : added).reduce((sum, term) => sum + worth(term), 0);
  const matches = new Map<number, Match>();

  /** Adds a group of terms to the matches. With a `subject`, they are the words related to it. */
  function add(group: string[], subject?: string): void {
    const hasSubject = new Set(subject ? postingsOf(subject).passages.filter((one) => priors.has(one)) : []);
    // A rare synonym of a common word must not score more than that word would.
    const boostTerm = (term: string): number =>
      (query.get(term) ?? 1) * (subject ? Math.min(1, worth(subject) / worth(term)) : 1);
    for (const { id, score, queryTerms } of index.search(group.join(' '), { boostTerm })) {
      const entry = catalog.ownerOf(id) as Entry;
      const match = matches.get(id) ?? { entry, passage: id - entry.firstPassage, score: 0, bm25: 0, coverage: 0 };
      // MiniSearch multiplies a score by the number of terms matched, which lets common words outweigh a rare one.
      // Only the query's own terms earn a reward: otherwise "JSON web token" would count for more than its "JWT".
      // Several words for one subject mostly repeat each other, so they count for less than their sum.
      const root = Math.sqrt(queryTerms.length);
      const share = subject ? (hasSubject.has(id) ? REDUNDANT_SHARE : 1) / root : 1;
      const bm25 = (share * score) / queryTerms.length;
      match.score += bm25 * (priors.get(id) ?? 0) * (group === asked ? root : 1);
      match.bm25 += bm25;
      match.coverage += (bm25 * (subject ? RELATED_COVERAGE : 1)) / full;
      matches.set(id, match);
    }
  }
  add(asked);
  add(added);
  for (const [subject, group] of related) add(group, subject);
  return [...matches.values()].sort(byScore);
}
