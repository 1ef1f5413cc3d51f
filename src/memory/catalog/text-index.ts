// MiniSearch builds each segment's index and scores each search. Loading a whole index takes 850 ms at 10,000 records,
// so its serialised form is stored term by term, and a search loads only the terms that it asks for.
import MiniSearch, { type Options } from 'minisearch';
import { isStopTerm, tokenize } from '../search/tokenize.ts';

/** The numbers of the passages that have a term, and how often each has it. */
export interface Postings {
  term: string;
  passages: number[];
  counts: number[];
}

/** What MiniSearch needs to know of all passages, whichever terms it is given. */
export interface IndexTotals {
  lengths: number[];
  passageCount: number;
  averageLength: number;
}

export const INDEX_OPTIONS: Options = {
  fields: ['text'],
  // MiniSearch takes a passage's length from its tokens. All stop words are one token, so they make it no longer.
  tokenize: (text) => {
    const tokens: string[] = [];
    const stopTerms = new Set<string>();
    for (const term of tokenize(text)) {
      if (isStopTerm(term)) stopTerms.add(term);
      else tokens.push(term);
    }
    return stopTerms.size > 0 ? [...tokens, [...stopTerms].join(' ')] : tokens;
  },
  processTerm: (token) => (isStopTerm(token) ? token.split(' ') : token),
  searchOptions: {
    // A query arrives as terms already.
    tokenize: (terms) => terms.split(' '),
    // Passages are cut to a size, so their length says less than MiniSearch assumes (`b` is 0.7 by default).
    bm25: { k: 1.2, b: 0.5, d: 0.5 },
  },
};
/** MiniSearch's number for the only field. */
const TEXT = 0;

/** Two JSON lists, of passages and of counts, are read several times faster than an object with a key for each passage. */
const asLists = (counts: Record<string, number>): string => `[[${Object.keys(counts)}],[${Object.values(counts)}]]`;

/** Indexes passages, which are numbered from 0. Gives the length of each, and each term's postings as JSON. */
export function indexPassages(texts: string[]): { lengths: number[]; postings: Map<string, string> } {
  const engine = new MiniSearch(INDEX_OPTIONS);
  engine.addAll(texts.map((text, id) => ({ id, text })));
  const { fieldLength, index } = engine.toJSON();
  return {
    lengths: texts.map((_, passage) => fieldLength[passage]?.[TEXT] ?? 0),
    postings: new Map(index.map(([term, fields]) => [term, asLists(fields[TEXT] ?? {})])),
  };
}

/**
 * An index that scores the `wanted` passages for these terms as one that held every term would. A search must skip
 * the other passages, which count only towards a term's rarity. A result's id is its passage's number.
 */
export function loadIndex(
  terms: Postings[],
  wanted: Iterable<number>,
  { lengths, passageCount, averageLength }: IndexTotals,
): MiniSearch {
  const stored = new MiniSearch(INDEX_OPTIONS).toJSON();
  stored.documentCount = passageCount;
  stored.averageFieldLength = [averageLength];
  for (const passage of wanted) stored.fieldLength[passage] = [lengths[passage] ?? 0];
  for (const { term, passages, counts } of terms) {
    const byPassage: Record<number, number> = {};
    passages.forEach((passage, index) => {
      byPassage[passage] = counts[index] ?? 0;
      stored.documentIds[passage] = passage;
    });
    stored.index.push([term, { [TEXT]: byPassage }]);
  }
  return MiniSearch.loadJS(stored, INDEX_OPTIONS);
}
