import type { Catalog } from '../catalog/catalog.ts';
import type { Query } from './query.ts';
import { topicTerms, wordsOf } from './tokenize.ts';

const MAX_WORDS = 16;
const SPLIT_WEIGHT = 0.5;
const LETTERS = /^[a-z]{2,20}$/i;
/** The halves of a compound have three letters or more, or are one of these. */
const SHORT_HALF = /^(?:up|db|id|ui)$/;

const termOf = (word: string): string => topicTerms(word.toLowerCase())[0] ?? '';

/** Two terms that spell the word, and that some passage has both of. */
function halvesOf(catalog: Catalog, word: string): string[] {
  for (let cut = 2; cut <= word.length - 2; cut++) {
    const halves = [word.slice(0, cut), word.slice(cut)];
    if (!halves.every((half) => half.length > 2 || SHORT_HALF.test(half))) continue;
    const [first = '', second = ''] = halves.map(termOf);
    const passages = new Set(catalog.postings(first).passages);
    if (passages.size > 0 && catalog.postings(second).passages.some((one) => passages.has(one))) return [first, second];
  }
  return [];
}

/** Adds the store's way of spacing the query's words: `timeout` for "time out", `web` and `socket` for "websocket". */
export function withCompounds(catalog: Catalog, text: string, query: Query): Query {
  const words = wordsOf(text).slice(0, MAX_WORDS);
  const wider = new Map(query);
  words.forEach((word, index) => {
    if (!LETTERS.test(word) || !query.has(termOf(word))) return;
    const next = words[index + 1] ?? '';
    const joined = LETTERS.test(next) ? termOf(word + next) : '';
    if (!wider.has(joined) && catalog.hasTerm(joined)) wider.set(joined, 1);
    if (catalog.hasTerm(termOf(word))) return;
    for (const half of halvesOf(catalog, word.toLowerCase())) wider.set(half, wider.get(half) ?? SPLIT_WEIGHT);
  });
  return wider;
}
