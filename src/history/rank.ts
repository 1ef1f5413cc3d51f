import { type Catalog, type Entry, loadIndex, type Postings, type Query } from '../memory/index.ts';
import { summaryOf } from './catalog.ts';

/** Only so many conversations, beyond those asked for, have their passages scored. */
const SHORTLIST = 40;

export interface Ranked {
  entry: Entry;
  /** The number of its best passage, from 0. */
  passage: number;
  score: number;
}

/** Scores texts, which are numbered as `lengths` is, as shares of the best score. */
function scoreTexts(
  query: Query,
  terms: Postings[],
  wanted: Iterable<number>,
  totals: Parameters<typeof loadIndex>[2],
): Map<number, number> {
  const index = loadIndex(terms, wanted, totals);
  const scores = new Map<number, number>();
  // MiniSearch multiplies a score by the number of terms matched, which a long text wins by chance. So each goes alone.
  for (const [term, weight] of query) {
    for (const { id, score } of index.search(term, { bm25: { k: 1.2, b: 0.75, d: 0 } }))
      scores.set(id, (scores.get(id) ?? 0) + weight * score);
  }
  const best = [...scores.values()].reduce((most, score) => Math.max(most, score), 0);
  return new Map([...scores].map(([id, score]) => [id, score / best]));
}

/** Scores each conversation as one text, made of the passages that `ownerOf` gives it. */
function scoreJoined(catalog: Catalog, query: Query, terms: Postings[], ownerOf: Int32Array): Map<number, number> {
  const lengths = new Array<number>(catalog.entries.length).fill(0);
  ownerOf.forEach((owner, passage) => {
    if (owner >= 0) (lengths[owner] as number) += catalog.lengths[passage] ?? 0;
  });
  const joined = terms.map(({ term, passages, counts }): Postings => {
    const sums = new Map<number, number>();
    passages.forEach((passage, index) => {
      const owner = ownerOf[passage] ?? -1;
      if (owner >= 0) sums.set(owner, (sums.get(owner) ?? 0) + (counts[index] ?? 0));
    });
    return { term, passages: [...sums.keys()], counts: [...sums.values()] };
  });
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
  return scoreTexts(query, joined, lengths.keys(), { lengths, passageCount: lengths.length, averageLength });
}

/**
 * The best conversations, each with its best passage. Three scores count alike: of the whole conversation, of what the
 * user asked in it, and of that passage. `searchedUpTo` gives how many passages of a conversation count, or 0.
 */
export function rankConversations(
  catalog: Catalog,
  query: Query,
  searchedUpTo: (entry: Entry) => number,
  limit: number,
): Ranked[] {
  const { entries } = catalog;
  const terms = [...query.keys()].map((term) => catalog.postings(term));
  const [ownerOf, askerOf] = [0, 1].map(() => new Int32Array(catalog.lengths.length).fill(-1)) as [
    Int32Array,
    Int32Array,
  ];
  const counts = entries.map((entry) => Math.min(searchedUpTo(entry), entry.row.lengths.length));
  entries.forEach((entry, index) => {
    const count = counts[index] ?? 0;
    ownerOf.fill(index, entry.firstPassage, entry.firstPassage + count);
    // A note has no request, and is short and to the point like one.
    const { requests, session } = summaryOf(entry);
    for (const request of session ? requests : entry.row.lengths.keys())
      if (request < count) askerOf[entry.firstPassage + request] = index;
  });
  const [whole, asked] = [ownerOf, askerOf].map((owners) => scoreJoined(catalog, query, terms, owners));
  const byScore = (a: Ranked, b: Ranked): number =>
    b.score - a.score ||
    b.entry.source.changedAt - a.entry.source.changedAt ||
    (a.entry.row.file < b.entry.row.file ? -1 : 1);
  const shortlist = [...(whole ?? [])]
    .map(([index, score]) => ({
      index,
      entry: entries[index] as Entry,
      passage: 0,
      score: score + (asked?.get(index) ?? 0),
    }))
    .sort(byScore)
    .slice(0, limit + SHORTLIST);
  const numbersOf = ({ index, entry }: (typeof shortlist)[number]): number[] =>
    Array.from({ length: counts[index] ?? 0 }, (_, passage) => entry.firstPassage + passage);
  const passages = scoreTexts(query, terms, shortlist.flatMap(numbersOf), catalog);
  const ranked = shortlist.map((candidate): Ranked => {
    const scores = numbersOf(candidate).map((number) => passages.get(number) ?? 0);
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    return { entry: candidate.entry, passage: scores.indexOf(best), score: candidate.score + best };
  });
  return ranked.sort(byScore).slice(0, limit);
}
