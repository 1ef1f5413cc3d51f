import SearchableMap from 'minisearch/SearchableMap';
import { type Catalog, compareText } from '../catalog/catalog.ts';
import type { Query } from './query.ts';
import { isStopTerm } from './tokenize.ts';

const MIN_CHARS = 4;
const MAX_TERMS = 8;
const MAX_SPELLINGS = 12;
const PREFIX_WEIGHT = 0.5;

const allowedEdits = (term: string): number => (term.length >= 7 ? 2 : 1);

/** The term with each pair of neighbours swapped: one typo, but two edits. */
function swaps(term: string): string[] {
  return Array.from({ length: term.length - 1 }, (_, at) => {
    return term.slice(0, at) + term.charAt(at + 1) + term.charAt(at) + term.slice(at + 2);
  });
}

function spellingsOf(term: string, vocabulary: Set<string>): Query {
  const spellings: Query = new Map();
  const near = new SearchableMap<true>();
  for (const word of vocabulary) {
    // A misspelt word escapes the stemmer, so it may also start with the stem that was meant.
    const isStem = word.length > MIN_CHARS && word.length >= term.length - 4 && term.startsWith(word);
    if (isStem || word.startsWith(term)) spellings.set(word, PREFIX_WEIGHT);
    const sharesAnEnd = word[0] === term[0] || word.at(-1) === term.at(-1);
    if (sharesAnEnd && Math.abs(word.length - term.length) <= allowedEdits(term)) near.set(word, true);
  }
  for (const [word, [, distance]] of near.fuzzyGet(term, allowedEdits(term))) spellings.set(word, 1 / (1 + distance));
  for (const word of swaps(term)) if (vocabulary.has(word)) spellings.set(word, 1 / 2);
  return spellings;
}

/** The query in the store's own words: those one or two typos away, and those that start the same. */
export function respell(catalog: Catalog, query: Query): Query {
  const isWord = (term: string): boolean => term.length >= MIN_CHARS && !isStopTerm(term) && !/\d/.test(term);
  const terms = [...query].filter(([term, weight]) => weight === 1 && isWord(term)).slice(0, MAX_TERMS);
  const vocabulary = new Set(terms.length > 0 ? catalog.vocabulary() : []);
  return new Map(
    terms.flatMap(([term]) =>
      [...spellingsOf(term, vocabulary)]
        .filter(([word]) => !isStopTerm(word) && catalog.hasTerm(word))
        .sort(([a, weightA], [b, weightB]) => weightB - weightA || compareText(a, b))
        .slice(0, MAX_SPELLINGS),
    ),
  );
}
