import { stem } from 'porter2';
import { NOT_ASCII, whenNeeded } from '../../util/index.ts';
import { BASE_FORMS, STOP_WORDS } from './english.ts';

/** Letters and digits, with the marks that join them into an identifier, a path, a version, `C++` or `C#`. */
const wordOf = (letter: string): string =>
  String.raw`[${letter}]+(?:[_./\\-]{1,2}[${letter}]+){0,16}(?:\+\+|#(?![${letter}]))?`;
const caseBoundaryOf = (lower: string, digit: string, upper: string): string =>
  `(?<=[${lower}${digit}])(?=[${upper}])|(?<=[${upper}])(?=[${upper}][${lower}]{2})`;

const ASCII_WORD = new RegExp(wordOf('A-Za-z0-9'), 'g');
const ASCII_CASE_BOUNDARY = new RegExp(caseBoundaryOf('a-z', '0-9', 'A-Z'));
const anyWord = whenNeeded(wordOf(String.raw`\p{L}\p{N}\p{M}`), 'gu');
const anyCaseBoundary = whenNeeded(caseBoundaryOf(String.raw`\p{Ll}`, String.raw`\p{N}`, String.raw`\p{Lu}`), 'u');
const unspacedRun = whenNeeded(
  String.raw`([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)`,
  'u',
);
const accent = whenNeeded(
  String.raw`(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}])\p{M}+|[\u0591-\u05c7\u064b-\u065f]`,
  'gu',
);
/** Matches a character outside ASCII, except the dashes, quotes, arrows and signs that English prose has. */
const MAYBE_LETTER = /[^\t-~\u00a0-\u00a9\u00b0\u00b1\u00b7\u00d7\u2000-\u206f\u2190-\u23ff\u2500-\u2775]/;
/** Matches `oauth2`, `argon2id` or `TS2345`, but not a hash. */
const NUMBERED_NAME = /^([a-z]{2,})(\d+)([a-z]{0,2})$/i;
/** The commonest Russian and Ukrainian endings, as they are once folded, after a stem of four letters or more. */
const CYRILLIC_ENDING = /(?<=[а-яіє]{4})и?(?:[аяыиі]ми|[ое]го|[ое]му|[аяыи][хм]|[ое][вм]|[аеиоуыьюяіє]{1,2})$/;
const ACRONYM_PLURAL = /(?<=^[A-Z]{2,5})s$/;
/** Matches a word that gives a single term, which starts as the word or its base form does. */
export const PLAIN_WORD = /^[A-Za-z]?[a-z]*$/;
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const MAX_TERM_CHARS = 80;
const MAX_REMEMBERED_WORDS = 100_000;

/** Marks a stop word's term, so that it matches only a query that has no other word. */
const STOP_MARK = '~';

export function isStopTerm(term: string): boolean {
  return term[0] === STOP_MARK;
}

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  const bare = word.normalize('NFKD').replace(accent(), '').normalize('NFC').toLowerCase();
  return bare.replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function termOf(word: string): string {
  const folded = fold(word.slice(0, MAX_TERM_CHARS).replace(ACRONYM_PLURAL, ''));
  if (STOP_WORDS.has(folded)) return STOP_MARK + folded;
  return /^[a-z]+$/.test(folded) ? stem(BASE_FORMS.get(folded) ?? folded) : folded.replace(CYRILLIC_ENDING, '');
}

/** Scripts without spaces give each character and each pair, so that any phrase matches. */
function unspacedTerms(run: string): string[] {
  const characters = [...run.normalize('NFKC')];
  return [...characters, ...characters.slice(1).map((character, index) => characters[index] + character)];
}

/** A numbered name also gives its letters, its number if that is long enough to tell, and itself without a variant. */
function partTerms(part: string): string[] {
  const [, letters, number = '', variant] = NUMBERED_NAME.exec(part) ?? [];
  if (!letters) return [termOf(part)];
  return [letters, number.length > 2 ? number : '', variant ? letters + number : '', part].filter(Boolean).map(termOf);
}

/** `applyDiscount`, `apply_discount` and `apply-discount` all give the two parts and one joined term. */
function nameTerms(name: string): string[] {
  const parts = name
    .split(/[_-]+/)
    .flatMap((part) => part.split(NOT_ASCII.test(part) ? anyCaseBoundary() : ASCII_CASE_BOUNDARY));
  const terms = parts.filter(Boolean).flatMap(partTerms);
  if (parts.filter(Boolean).length < 2) return terms;
  return [...terms, ...partTerms(parts.join('')).filter((term) => !terms.includes(term))];
}

/** A path or a dotted name gives its names, itself, and its last segment. */
function spacedTerms(word: string): string[] {
  const segments = word.split(/[/\\]+/);
  const terms = word.split(/[./\\]+/).flatMap(nameTerms);
  const last = segments.at(-1) ?? '';
  if (last.includes('.')) terms.push(termOf(last));
  if (segments.length > 1) terms.push(termOf(segments.join('/')));
  return terms;
}

export function wordsOf(text: string): string[] {
  return text.match(MAYBE_LETTER.test(text) ? anyWord() : ASCII_WORD) ?? [];
}

const remembered = new Map<string, string[]>();

export function termsOfWord(word: string): string[] {
  let terms = remembered.get(word);
  if (terms) return terms;
  if (PLAIN_WORD.test(word)) terms = [termOf(word)];
  else if (!NOT_ASCII.test(word)) terms = spacedTerms(word);
  else terms = word.split(unspacedRun()).flatMap((run, index) => (index % 2 ? unspacedTerms(run) : spacedTerms(run)));
  if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
  if (word.length <= MAX_TERM_CHARS) remembered.set(word, terms);
  return terms;
}

/** The terms of a text, in order. */
export function tokenize(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    for (const term of termsOfWord(word)) terms.push(term);
  }
  return terms;
}

/** The terms that say what a text is about. */
export function topicTerms(text: string): string[] {
  return tokenize(text).filter((term) => !isStopTerm(term));
}
