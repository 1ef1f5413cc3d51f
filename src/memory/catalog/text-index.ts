// MiniSearch builds each segment's index and scores each search. Loading a whole index takes 850 ms at 10,000 records,
// so its postings are stored term by term, and a search loads only the terms that it asks for.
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

/** Passages are cut to a size, so their length says less than MiniSearch assumes (`b` is 0.7 by default). */
export const BM25 = { k: 1.2, b: 0.45, d: 0.5 };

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
    bm25: BM25,
  },
};
/** MiniSearch's number for the only field. */
const TEXT = 0;
/** For each field, how often each passage has a term. */
type Fields = Map<number, Map<number, number>>;

/**
 * Reads and fills the maps that MiniSearch leaves open to a subclass. Going through its `toJSON` and `loadJS` instead
 * would double the time of indexing and of a search, since they copy each map to an object with a key for each passage.
 */
class Engine extends MiniSearch {
  index(texts: string[]): { lengths: number[]; postings: Map<string, string> } {
    // MiniSearch would keep the terms in a tree, which only a search by prefix needs, and walk it for each word.
    const terms = new Map<string, Fields>();
    this._index.fetch = (term, create): Fields => terms.get(term) ?? (terms.set(term, create()).get(term) as Fields);
    this.addAll(texts.map((text, id) => ({ id, text })));
    const postings = new Map<string, string>();
    for (const [term, fields] of terms) {
      const counts = fields.get(TEXT) ?? new Map();
      postings.set(term, JSON.stringify([[...counts.keys()], [...counts.values()]]));
    }
    return { lengths: texts.map((_, passage) => this._fieldLength.get(passage)?.[TEXT] ?? 0), postings };
  }

  load(terms: Postings[], wanted: Iterable<number>, { lengths, passageCount, averageLength }: IndexTotals): this {
    this._documentCount = passageCount;
    this._avgFieldLength = [averageLength];
    const isWanted = new Uint8Array(lengths.length);
    for (const passage of wanted) {
      isWanted[passage] = 1;
      this._documentIds.set(passage, passage);
      this._fieldLength.set(passage, [lengths[passage] ?? 0]);
    }
    for (const { term, passages, counts } of terms) {
      const byPassage = new Map<number, number>();
      passages.forEach((passage, index) => {
        if (isWanted[passage]) byPassage.set(passage, counts[index] ?? 0);
      });
      // MiniSearch takes a term's rarity from this size, so the passages that were left out still count.
      Object.defineProperty(byPassage, 'size', { value: passages.length });
      this._index.set(term, new Map([[TEXT, byPassage]]));
    }
    return this;
  }
}

/** Indexes passages, which are numbered from 0. Gives the length of each, and each term's postings as JSON. */
export const indexPassages: Engine['index'] = (texts) => new Engine(INDEX_OPTIONS).index(texts);

/**
 * An index that scores the `wanted` passages for these terms as one that held every term and passage would.
 * A result's id is its passage's number.
 */
export function loadIndex(terms: Postings[], wanted: Iterable<number>, totals: IndexTotals): MiniSearch {
  return new Engine(INDEX_OPTIONS).load(terms, wanted, totals);
}
