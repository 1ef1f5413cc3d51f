// MiniSearch makes several objects for each passage that it scores. Where 10,000 passages share a query's words, that
// adds half to the time of a search, so it is given only those that can come near the top.
import type { Catalog, Entry } from '../catalog/catalog.ts';
import type { Postings } from '../catalog/text-index.ts';
import type { Summary } from '../store/document.ts';
import type { Query } from './query.ts';

/** How much a file's relevance counts, around 1. Zero leaves the file out. */
export type Prior = (summary: Summary) => number;

/** A passage that reaches this share of the cut-off estimate is kept too, since its score or prior may raise it. */
const MARGIN = 0.85;
/** Thousands of passages can be within the margin. Once their priors are known, this many times the number needed stay. */
const MAX_SURPLUS = 3;

/** A passage's estimate grows with the number, rarity and frequency of its terms, and falls with its length. */
function estimates({ lengths, averageLength, passageCount }: Catalog, query: Query, terms: Postings[]): Float64Array {
  const sums = new Float64Array(lengths.length);
  const matched = new Uint16Array(lengths.length);
  for (const { term, passages, counts } of terms) {
    const weight = query.get(term) ?? 1;
    const worth = weight * Math.log((passageCount + 1) / (passages.length + 0.5));
    passages.forEach((passage, index) => {
      const count = counts[index] ?? 0;
      const size = (lengths[passage] ?? 0) / averageLength;
      (sums[passage] as number) += worth * (0.25 + count / (count + (1 + size) / 2));
      if (weight === 1) (matched[passage] as number)++;
    });
  }
  matched.forEach((count, passage) => {
    if (count > 1) (sums[passage] as number) *= Math.sqrt(count);
  });
  return sums;
}

/**
 * The passages worth scoring, each with its prior: at least `size` of transcripts and as many of all else, so that
 * neither crowds out the other. Only those near the top have their summary read.
 */
export function shortlist(
  catalog: Catalog,
  query: Query,
  terms: Postings[],
  prior: Prior,
  size: number,
): Map<number, number> {
  const estimate = estimates(catalog, query, terms);
  const [transcripts, others]: [number[], number[]] = [[], []];
  estimate.forEach((value, passage) => {
    if (value > 0) (catalog.ownerOf(passage)?.row.lines === undefined ? others : transcripts).push(passage);
  });
  const bestOf = (passages: number[]): [number, number][] => {
    const ascending = new Float64Array(passages.map((passage) => estimate[passage] ?? 0)).sort();
    for (let depth = size; ; depth *= 8) {
      const floor = (ascending[ascending.length - depth] ?? 0) * MARGIN;
      const passing = passages
        .filter((passage) => (estimate[passage] ?? 0) >= floor)
        .map((passage): [number, number] => [passage, prior((catalog.ownerOf(passage) as Entry).summary)])
        .filter(([, weight]) => weight > 0);
      if (passing.length < size && floor > 0) continue;
      const weighted = passing.map(([passage, weight]) => (estimate[passage] ?? 0) * weight);
      const cut = new Float64Array(weighted).sort().at(-size * MAX_SURPLUS) ?? 0;
      return passing.filter((_, index) => (weighted[index] ?? 0) >= cut);
    }
  };
  return new Map([transcripts, others].flatMap(bestOf));
}
