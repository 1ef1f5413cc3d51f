import { BASE_FORMS, STOP_WORDS } from './english.ts';
import { isStopTerm, PLAIN_WORD, termsOfWord, wordsOf } from './tokenize.ts';

/** A stem differs from the start of its word in at most this many last letters, as `die` does from `dying`. */
const STEM_SLACK = 2;
const ASCII_WORD = /^[\w./\\+#-]+$/;

export interface Occurrence {
  term: string;
  offset: number;
  /** True when only stop words stand between this occurrence and the one before. */
  isAdjacent: boolean;
}

export type Locate = (text: string) => Occurrence[];

/** Matches each word, in lower case and without its joining marks, that could give one of the terms. */
function prefilterFor(terms: Set<string>): RegExp {
  const starts = [...terms].map((term) => {
    const letters = term.replace(/[^a-z0-9]/g, '');
    return letters.slice(0, Math.max(1, letters.length - STEM_SLACK));
  });
  const forms = [...BASE_FORMS].filter(([, base]) => starts.some((start) => base.startsWith(start)));
  return new RegExp([...starts, ...forms.map(([form]) => form)].join('|'));
}

/** Finds where the terms occur, in order. Stemming is slow, so it skips the words that cannot give one. */
export function locatorOf(wanted: Iterable<string>): Locate {
  const terms = new Set(wanted);
  const prefilter = prefilterFor(terms);
  // A prefix of two or three letters occurs inside a great many words.
  const atStart = new RegExp(`^(?:${prefilter.source})`);
  const mayGiveTerm = (word: string, lower: string): boolean =>
    PLAIN_WORD.test(word)
      ? atStart.test(lower)
      : !ASCII_WORD.test(word) || prefilter.test(lower.replace(/[^a-z0-9]/g, ''));
  const known = new Map<string, string[]>();
  const termsOf = (word: string): string[] => {
    const lower = word.toLowerCase();
    const isOther = !STOP_WORDS.has(lower) && !mayGiveTerm(word, lower);
    const own = isOther ? [''] : termsOfWord(word).filter((term) => terms.has(term) || !isStopTerm(term));
    known.set(word, own);
    return own;
  };
  return (text) => {
    const found: Occurrence[] = [];
    let offset = 0;
    let isAdjacent = false;
    for (const word of wordsOf(text)) {
      for (const term of known.get(word) ?? termsOf(word)) {
        const isWanted = terms.has(term);
        // In a script without spaces, a word is a whole clause.
        if (isWanted)
          found.push({ term, offset: text.indexOf(word, offset) + Math.max(0, word.indexOf(term)), isAdjacent });
        isAdjacent = isWanted;
      }
      offset = text.indexOf(word, offset) + word.length;
    }
    return found;
  };
}
