import { type Catalog, type Entry, loadIndex, type Postings, type Query } from '../memory/index.ts';
import { sum } from '../util/index.ts';

/** Only this many conversations, beyond those asked for, have their passages scored. */
const SHORTLIST = 40;
/** The topic's words count in the whole conversation too. */
const TOPIC_WEIGHT = 0.5;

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
  // MiniSearch multiplies a score by the number of terms matched, which favours long texts, so terms are scored singly.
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
  const averageLength = sum(lengths) / lengths.length || 1;
  return scoreTexts(query, joined, lengths.keys(), { lengths, passageCount: lengths.length, averageLength });
}

const byScore = (a: Ranked, b: Ranked): number =>
  b.score - a.score ||
  b.entry.source.changedAt - a.entry.source.changedAt ||
  a.entry.row.file.localeCompare(b.entry.row.file);

/**
 * The best conversations, each with its best passage. Three scores are added: of the whole conversation, of its topic,
 * and of that passage. `searchedUpTo` gives how many of a conversation's passages count.
 */
export function rankConversations(
  catalog: Catalog,
  query: Query,
  searchedUpTo: (entry: Entry) => number,
  limit: number,
): Ranked[] {
  const { entries, lengths } = catalog;
  const terms = [...query.keys()].map((term) => catalog.postings(term));
  const [wholeOwners, topicOwners] = [new Int32Array(lengths.length).fill(-1), new Int32Array(lengths.length).fill(-1)];
  const counts = entries.map((entry, index) => {
    // The index has the topic as one more passage, after the others.
    const topic = entry.row.lengths.length - 1;
    const count = Math.min(searchedUpTo(entry), topic + 1);
    wholeOwners.fill(index, entry.firstPassage, entry.firstPassage + count);
    if (count > topic) topicOwners[entry.firstPassage + topic] = index;
    return Math.min(count, topic);
  });
  const topics = scoreJoined(catalog, query, terms, topicOwners);
  const shortlist = [...scoreJoined(catalog, query, terms, wholeOwners)]
    .map(([index, score]) => {
      const entry = entries[index] as Entry;
      return { entry, passage: 0, score: score + TOPIC_WEIGHT * (topics.get(index) ?? 0), count: counts[index] ?? 0 };
    })
    .sort(byScore)
    .slice(0, limit + SHORTLIST);
  const numbersOf = ({ entry, count }: (typeof shortlist)[number]): number[] =>
    Array.from({ length: count }, (_, passage) => entry.firstPassage + passage);
  const passages = scoreTexts(query, terms, shortlist.flatMap(numbersOf), catalog);
  const ranked = shortlist.map((candidate): Ranked => {
    const scores = numbersOf(candidate).map((number) => passages.get(number) ?? 0);
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    return { entry: candidate.entry, passage: scores.indexOf(best), score: candidate.score + best };
  });
  return ranked.sort(byScore).slice(0, limit);
}
