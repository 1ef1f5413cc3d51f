import type { Project } from '../../project/index.ts';
import { groupBy } from '../../util/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { withCitedCode } from './cited-code.ts';
import { withCompounds } from './compounds.ts';
import { respell } from './fuzzy.ts';
import { byScore, type Match, matchPassages, type Prior } from './match.ts';
import { parseQuery, type Query, type Related } from './query.ts';
import { widen } from './thesaurus.ts';
import { topicTerms } from './tokenize.ts';

/** A match with less coverage than this has only a stray word of the query, or words related to it. */
const CLOSE_COVERAGE = 0.45;
const MAX_MISSPELT_WORDS = 2;
/** The weight of each other phrasing's score, when it is added to that of a passage's best phrasing. */
const AGREEMENT_WEIGHT = 0.25;

/** What one phrasing finds by its words. */
export interface Found {
  query: string;
  terms: Query;
  matches: Match[];
}

/** Searches for each phrasing, and for near spellings when none of them finds anything. */
export function findByWords(
  project: Project,
  catalog: Catalog,
  queries: string[],
  prior: Prior,
  limit: number,
): { found: Found[]; fuzzy: boolean } {
  const find = (adapt: (terms: Query, text: string) => { terms: Query; related?: Related }): Found[] =>
    queries.map((query) => {
      const { terms, related } = adapt(withCompounds(catalog, query, parseQuery(query)), query);
      const matches = matchPassages(catalog, terms, prior, limit, related);
      return { query, terms, matches: withCitedCode(project, catalog, terms, prior, matches) };
    });
  const hasMatches = (found: Found[]): boolean => found.some(({ matches }) => matches.length > 0);
  const exact = find(widen);
  for (const match of exact.flatMap(({ matches }) => matches)) match.isWeak = match.coverage < CLOSE_COVERAGE;
  if (hasMatches(exact)) return { found: exact, fuzzy: false };
  const near = find((terms) => ({ terms: respell(catalog, terms) }));
  // Among many words, one is likely to be a letter away from some word of the store.
  for (const { query, matches } of near) {
    if (topicTerms(query).length > MAX_MISSPELT_WORDS) for (const match of matches) match.isWeak = true;
  }
  return { found: near, fuzzy: hasMatches(near) };
}

/** The phrasings' matches as one ranking. */
export function fuse(rankings: Match[][]): Match[] {
  if (rankings.length === 1) return rankings.flat();
  const byPassage = groupBy(rankings.flat().sort(byScore), ({ entry, passage }) => entry.firstPassage + passage);
  return [...byPassage.values()]
    .map((matches): Match => {
      const score = matches.reduce((sum, one, index) => sum + one.score * (index === 0 ? 1 : AGREEMENT_WEIGHT), 0);
      return { ...(matches[0] as Match), score, isWeak: matches.every(({ isWeak }) => isWeak) };
    })
    .sort(byScore);
}
