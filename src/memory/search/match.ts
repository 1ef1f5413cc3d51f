import type { SearchOptions } from 'minisearch';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { BM25, loadIndex, type Postings } from '../catalog/text-index.ts';
import type { Query } from './query.ts';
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
  /** `bm25` over that of a passage which has each of the query's own words once. */
  coverage: number;
}

const MIN_SHORTLIST = 100;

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

/** The best passages that have any of the query's terms, as MiniSearch scores them with their prior for a boost. */
export function matchPassages(catalog: Catalog, query: Query, prior: Prior, limit = 0): Match[] {
  const terms = [...query.keys()].map((term) => catalog.postings(term));
  const priors = shortlist(catalog, query, terms, prior, Math.max(MIN_SHORTLIST, limit * 4));
  if (priors.size === 0) return [];
  const index = loadIndex(terms, priors.keys(), catalog);
  const options: SearchOptions = {
    boostTerm: (term) => query.get(term) ?? 1,
    boostDocument: (passage) => priors.get(passage) ?? 0,
  };
  const isAsked = ({ term }: Postings): boolean => query.get(term) === 1;
  const [asked, added] = [terms.filter(isAsked), terms.filter((term) => !isAsked(term))];
  const full = (asked.length > 0 ? asked : added).reduce((sum, term) => sum + worthOf(term, catalog), 0);
  const matches = new Map<number, Match>();
  for (const group of [asked, added]) {
    for (const { id, score, queryTerms } of index.search(group.map(({ term }) => term).join(' '), options)) {
      const entry = catalog.ownerOf(id) as Entry;
      const match = matches.get(id) ?? { entry, passage: id - entry.firstPassage, score: 0, bm25: 0, coverage: 0 };
      // MiniSearch multiplies a score by the number of terms matched, which lets common words outweigh a rare one.
      // Only the query's own terms earn a reward: otherwise "JSON web token" would count for more than its "JWT".
      const sum = score / queryTerms.length;
      match.score += group === asked ? sum * Math.sqrt(queryTerms.length) : sum;
      match.bm25 += sum / (priors.get(id) ?? 1);
      match.coverage = match.bm25 / full;
      matches.set(id, match);
    }
  }
  return [...matches.values()].sort(byScore);
}
