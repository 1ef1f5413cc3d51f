import type { SearchOptions } from 'minisearch';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { loadIndex } from '../catalog/text-index.ts';
import type { Query } from './query.ts';
import { type Prior, shortlist } from './shortlist.ts';

export type { Prior };

export interface Match {
  entry: Entry;
  /** The passage's place in its entry. */
  passage: number;
  score: number;
}

const MIN_SHORTLIST = 100;

/** Sorts the best first. Equal scores go by date and name, never by the order of the cache. */
export function byScore(a: Match, b: Match): number {
  return (
    b.score - a.score ||
    byDate(b.entry.summary, a.entry.summary) ||
    a.entry.source.slice - b.entry.source.slice ||
    a.passage - b.passage
  );
}

/**
 * MiniSearch multiplies a score by the number of terms matched. So a term that was not asked for, such as a synonym,
 * is searched alone: otherwise "JSON web token" would count for more than the "JWT" that the user wrote.
 */
function searchesFor(query: Query): string[] {
  const terms = [...query.keys()];
  const isAsked = (term: string): boolean => query.get(term) === 1;
  return [terms.filter(isAsked).join(' '), ...terms.filter((term) => !isAsked(term))];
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
  const scores = new Map<number, number>();
  for (const { id, score } of searchesFor(query).flatMap((words) => index.search(words, options)))
    scores.set(id, (scores.get(id) ?? 0) + score);
  const matches = [...scores].map(([id, score]): Match => {
    const entry = catalog.ownerOf(id) as Entry;
    return { entry, passage: id - entry.firstPassage, score };
  });
  return matches.sort(byScore);
}
