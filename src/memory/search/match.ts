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

/** Best first. Equal scores go by date and name, never by the order of the cache. */
export function byScore(a: Match, b: Match): number {
  return (
    b.score - a.score ||
    byDate(b.entry.summary, a.entry.summary) ||
    a.entry.source.slice - b.entry.source.slice ||
    a.passage - b.passage
  );
}

/** The best passages that have any of the query's terms, as MiniSearch scores them with their prior for a boost. */
export function matchPassages(catalog: Catalog, query: Query, prior: Prior, limit = 0): Match[] {
  const terms = [...query.keys()].map((term) => catalog.postings(term));
  const priors = shortlist(catalog, query, terms, prior, Math.max(MIN_SHORTLIST, limit * 4));
  if (priors.size === 0) return [];
  const results = loadIndex(terms, catalog).search([...query.keys()].join(' '), {
    boostTerm: (term) => query.get(term) ?? 1,
    boostDocument: (passage) => priors.get(passage) ?? 0,
  });
  const matches = results.map(({ id, score }): Match => {
    const entry = catalog.ownerOf(id) as Entry;
    return { entry, passage: id - entry.firstPassage, score };
  });
  return matches.sort(byScore);
}
