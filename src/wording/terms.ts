import { stem } from 'porter2';
import { memoize, NOT_ASCII, rememberRecent, whenNeeded } from '../util/index.ts';

/** Words that any request could use, so they say nothing of its subject. */
const COMMON = new Set(
  `a about actually add after again all also always an and another any are as at back be because been before both bug build but by call can
  carry change check code commit continue could create did do doc documentation does don dont done each edit ensure error even every fail feature
  file finish first fine fix for from function get give go good great had has have help here how i if implement in instead into is issue it
  its just keep know last leave let like lint ll look made make may me method more most much must my need never new next no not now of off ok
  okay on once one only or other our out over pass please problem push put re readme remove rest right run same see should so some start step
  still such sure take task test than thank that the their them then there these they thing think this those through time to too touch try up
  update us use ve very want was way we well were what when where which while who why will with without work would write yes yet you your`
    .split(/\s+/)
    .map(stem),
);
const unspaced = whenNeeded(String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]`, 'u');
const anyWord = whenNeeded(String.raw`\p{L}[\p{L}\p{N}]+`, 'gu');
const ASCII_WORD = /[a-z][a-z\d]+/g;
const MAX_CHARS = 4000;

const MAX_KNOWN_WORDS = 20_000;
const termsOf = memoize((word: string): string[] => {
  const isUnspaced = NOT_ASCII.test(word) && unspaced().test(word);
  return isUnspaced ? (word.match(/../g) ?? []) : [stem(word)].filter((term) => !COMMON.has(term));
}, MAX_KNOWN_WORDS);

/** The words that tell what a text is about, stemmed. Scripts without spaces give pairs of characters. */
export const subjectTerms = rememberRecent((text): ReadonlySet<string> => {
  const terms = new Set<string>();
  const words = text
    .slice(0, MAX_CHARS)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(NOT_ASCII.test(text) ? anyWord() : ASCII_WORD);
  for (const word of words ?? []) {
    for (const term of termsOf(word)) terms.add(term);
  }
  return terms;
});

/** The share of `terms` that `others` has too. */
export function overlap(terms: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of terms) if (others.has(term)) shared++;
  return terms.size === 0 ? 0 : shared / terms.size;
}
