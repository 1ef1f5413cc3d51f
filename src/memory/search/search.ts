import { estimateTokens, recordSaving } from '../../ledger/index.ts';
import type { Project } from '../../project/index.ts';
import { plural, UserError, unique } from '../../util/index.ts';
import { type Filters, filterBy } from '../catalog/filters.ts';
import { withWatchedCatalog } from '../catalog/open.ts';
import { retentionRater } from '../retention/score.ts';
import { addMeaning } from '../semantic/semantic.ts';
import { readExcerpts } from './excerpts.ts';
import { type Hit, renderHit, toHits } from './hit.ts';
import { locatorOf } from './locate.ts';
import { rankingPrior } from './prior.ts';
import { findByWords, fuse } from './words.ts';

export const DEFAULT_LIMIT = 10;
const MAX_PHRASINGS = 6;

export interface SearchRequest extends Filters {
  query: string;
  /** The same question in other words. */
  phrasings?: string[];
  limit?: number;
  /** The budget of the rendered answer. The best hit is always given. */
  maxTokens?: number;
}

export interface SearchResult {
  hits: Hit[];
  /** The hits that did not fit `maxTokens`. */
  omitted: number;
  /** True when no word matched as it was written, so the hits are near spellings. */
  fuzzy: boolean;
  /** True when an embedding model took part. */
  semantic: boolean;
}

export function renderSearch({ hits, omitted, fuzzy }: SearchResult): string {
  if (hits.length === 0) return 'Nothing in memory matches.';
  const notes = [
    fuzzy && 'No exact match; these are near spellings.',
    omitted > 0 && `${plural(omitted, 'more hit')} did not fit the token budget.`,
  ];
  const caution = !fuzzy && hits.every(({ weak }) => weak) && 'Nothing matches closely. These may not answer it:';
  return [caution, ...hits.map(renderHit), ...notes].filter(Boolean).join('\n');
}

function fit(whole: SearchResult, maxTokens: number): SearchResult {
  const firstOf = (count: number): SearchResult => ({
    ...whole,
    hits: whole.hits.slice(0, count),
    omitted: whole.hits.length - count,
  });
  const fits = (result: SearchResult): boolean => estimateTokens(renderSearch(result)) <= maxTokens;
  if (whole.hits.length === 0 || fits(whole)) return whole;
  let count = 1;
  while (fits(firstOf(count + 1))) count++;
  const result = firstOf(count);
  return fits(result) ? result : { ...result, hits: result.hits.map((hit) => ({ ...hit, preview: '' })) };
}

/** Returns a compact list of what in the store bears on the query. `memory show` gives the full texts. */
export async function searchMemory(project: Project, request: SearchRequest): Promise<SearchResult> {
  const { query, phrasings = [], limit = DEFAULT_LIMIT } = request;
  const queries = unique([query, ...phrasings].filter((text) => text.trim())).slice(0, MAX_PHRASINGS);
  if (queries.length === 0)
    throw new UserError('There is nothing to search for.', 'Give some words, or use "mixai memory list".');
  const { catalog, prior, found, fuzzy } = await withWatchedCatalog(project, (catalog) => {
    const prior = rankingPrior(catalog, filterBy(project, catalog, request), retentionRater(project));
    return { catalog, prior, ...findByWords(project, catalog, queries, prior, limit) };
  });
  const blended = await addMeaning(project, { found, entries: catalog.entries, prior });
  const matches = fuse(blended ?? found.map(({ matches }) => matches));
  const excerpts = readExcerpts(project, matches, queries[0] ?? '', limit);
  const locate = locatorOf(found.flatMap(({ terms }) => [...terms.keys()]));
  const hits = await toHits(project, catalog, excerpts, locate);
  return { hits, omitted: 0, fuzzy: fuzzy && Boolean(matches[0]?.bm25), semantic: blended !== undefined };
}

/** Fits the result to its budget, and records the saved tokens in the ledger. */
export function deliverSearch(project: Project, whole: SearchResult, maxTokens?: number): SearchResult {
  const result = maxTokens ? fit(whole, maxTokens) : whole;
  if (result.hits.length > 0) {
    const sourceTokens = result.hits.reduce((sum, hit) => sum + hit.tokens, 0);
    recordSaving(project, { kind: 'search', deliveredTokens: estimateTokens(renderSearch(result)), sourceTokens });
  }
  return result;
}
