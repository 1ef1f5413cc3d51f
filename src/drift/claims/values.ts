import type { Claim, Page, Passage } from './claim.ts';
import { isCompound, isEnvironmentVariable } from './names.ts';
import { claimIn, codeOf, passagesOf } from './passages.ts';
import { hasFileName } from './path-text.ts';

/** `text` is a value. It is next to the name of a setting, or is distinctive on its own, as a port or a key is. */
export interface ValueClaim extends Claim {
  /** The setting as the page has it, and each way in which code may spell it. */
  setting?: { text: string; spellings: string[] };
  /** Each way in which code may write the value: `30s` as 30 or 30000. */
  forms: string[];
  isPort?: boolean;
}

/** What a number with this unit may be multiplied by in code. */
const UNITS: [RegExp, number[]][] = [
  [/^(?:s|secs?|seconds?)$/, [1000]],
  [/^ms$/, [0.001]],
  [/^(?:m|mins?|minutes?)$/, [60, 60_000, 1e6]],
  [/^(?:h|hours?)$/, [60, 3600, 3_600_000]],
  [/^(?:d|days?)$/, [24, 86_400, 86_400_000]],
  [/^(?:k|ki?b)$/, [1000, 1024]],
  [/^mi?b$/, [1e6, 2 ** 20]],
  [/^gi?b$/, [1e9, 2 ** 30]],
  [/^%$/, [0.01]],
];
const NUMBER = /(?<![\w.#/-])(\d+(?:[,_]\d{3})*(?:\.\d+)?)(?![.,]?\d|-\d)(?:[ -]?([a-zA-Z]+|%))?/g;
const NAME = /(?<![\w/-])(?:--?[a-z][a-z\d-]+|[A-Za-z_]\w{3,60}(?![\w/]|\.[a-z]))/g;
/** A setting in plain words, such as "stale time" or "max retries". */
const PHRASE =
  /\b(?=((?:max|min|default) [a-z]+|[a-z]{3,} (?:time(?:out)?|size|limit|interval|ttl|delay|threshold|length|depth|overlap))\b)/gi;
const WORD_VALUE =
  /^[`*]*(?:=["']?|: ["'`]|[^.;=]{0,60}?\b(?:defaults?(?: to| is)?|set to|currently)[:*\s]+["'`]*| \(`| is `| = ["'`]*|\s*\|\s*`)([A-Za-z][\w./-]*\w)/i;
const PORT = /(?<=\b[Pp]ort[\s:*`(]{1,4}|(?:localhost|\.\d):|[\s(`]:)[1-9]\d{3,4}\b/g;
/** A key such as `shop.cache.size`, or a name with a version in it, such as a model's. */
const DISTINCTIVE = /^(?:[a-z][a-z_-]+(?:\.[a-z][a-z_-]+)+(?=$|\.[{<*])|[a-z]+(?=.*\d)(?:[-/.][a-z\d]+)+$)/;
/** "Set `LOG_LEVEL=debug`" gives a value to use, which need not be the project's own. */
const CHOSEN =
  /(?:(?:^|[.,:;(—] ?|\b(?:can|may|to|or) )[\s*]*(?:set|use|pass|export|try|raise|lower)|\b(?:setting|run with|if|when|e\.g\.|example|such as))[\s,:`*]+$/i;
const ASSIGNED = /^[`*]*(?:=|: | (?:to |= |`?\d))/;
/** In "keep `MAX_ITEMS` under 50", the number is a bound on the setting. */
const BOUND =
  /(?:\b(?:at least|(?:be|stay|stays|keep it) (?:under|below|above|over))|^\W*(?:under|below|above|over)|\s[<>]=?|[≤≥])[\s`*]*$/i;
/** In "`DB_VERSION`, e.g. `16`", the value only shows the form. */
const EXAMPLE = /\b(?:e\.g\.|for (?:example|instance)|such as|like|example)[\s,:`*"']*$/i;
/** Matches the text before a versioned name that is the sentence's subject, or that it compares with. */
const ABOUT_IT = /(?:^|[.!?] |\b(?:for|unlike|than|if|when|before|since|until|but|because|that|supports?) )[\s*]*`$/i;
const REACH = 80;

export function formsOf(digits: string, unit = ''): string[] {
  const number = Number(digits.replace(/[,_]/g, ''));
  const factors = UNITS.find(([pattern]) => pattern.test(unit.toLowerCase()))?.[1] ?? [];
  return [1, ...factors].map((factor) => `${Number((number * factor).toPrecision(12))}`);
}

function spellingsOf(phrase: string): string[] {
  const snake = phrase.toLowerCase().replace(' ', '_');
  return [snake, snake.toUpperCase(), snake.replace(/_(.)/, (_, letter: string) => letter.toUpperCase())];
}

function settingsIn(line: string, isCode: boolean): { index: number; text: string; spellings: string[] }[] {
  const names = [...line.matchAll(NAME)]
    // Sample code passes all sorts of values. A constant, or a flag in a comment, is quoted from the project.
    .filter(({ 0: name, index }) =>
      name.startsWith('-')
        ? !isCode || line.slice(0, index).includes('# ')
        : isCode
          ? isEnvironmentVariable(name)
          : isCompound(name),
    )
    .map(({ 0: text, index }) => ({ index, text, spellings: [text] }));
  const phrases = isCode ? [] : [...line.matchAll(PHRASE)];
  return [...names, ...phrases.map(({ 1: text = '', index }) => ({ index, text, spellings: spellingsOf(text) }))];
}

function besideSettings(passage: Passage, line: string, start: number): ValueClaim[] {
  const numbers = [...line.matchAll(NUMBER)];
  if (numbers.length === 0 && !/[=|]|default|set to|currently|` (?:\(|is )`|: ["'`]/i.test(line)) return [];
  const isDefault = /default/i.test(line);
  const isCode = passage.block.kind === 'code';
  // `PORT=3000 npm start` sets a value, and says nothing of the project's.
  if (isCode && /^\s*(?:export |\w+=\S+ +[a-z.])/.test(line) && !isDefault) return [];
  return settingsIn(line, isCode).flatMap(({ index, ...setting }) => {
    const end = index + setting.text.length;
    if (!isDefault && CHOSEN.test(line.slice(Math.max(0, index - 30), index)) && ASSIGNED.test(line.slice(end)))
      return [];
    const claim = (text: string, at: number, forms: string[]): ValueClaim =>
      Object.assign(claimIn(passage, { text, offset: start + at }), { setting, forms });
    const near = numbers.filter((number) => number.index > index - REACH / 2 && number.index < end + REACH);
    const [whole = '', word] = WORD_VALUE.exec(line.slice(end)) ?? [];
    // A boolean setting is often shown with the value that is not its default.
    const isSwitch = (value: string): boolean => /^(?:[01]|true|false|on|off)$/i.test(value) && !isDefault;
    const isExample = (at: number): boolean => !isDefault && EXAMPLE.test(line.slice(end, at));
    const wordAt = end + whole.length - (word?.length ?? 0);
    return [
      ...near.flatMap(({ index: at, 1: digits = '', 2: unit }) => {
        const text = /^[a-z]/i.test(line[at + digits.length] ?? '') ? digits + unit : digits;
        const isOther = isSwitch(digits) || isExample(at) || BOUND.test(line.slice(end, at));
        return isOther ? [] : claim(text, at, formsOf(digits, unit));
      }),
      ...(word && !isSwitch(word) && !isExample(wordAt) ? [claim(word, wordAt, [word])] : []),
    ];
  });
}

function valuesIn(passage: Passage): ValueClaim[] {
  const { block, text } = passage;
  const beside = [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }) =>
    line.length > 1000 ? [] : besideSettings(passage, line, block.start + index),
  );
  const ports = [...text.matchAll(PORT)].map(({ 0: port, index }) =>
    Object.assign(claimIn(passage, { text: port, offset: block.start + index }), { forms: [port], isPort: true }),
  );
  const spans = block.kind === 'code' ? [] : codeOf(passage);
  const isCatalogue = spans.filter(({ text: code }) => /\d/.test(code) && DISTINCTIVE.test(code)).length > 2;
  const telling = spans.flatMap(({ text: code, offset }) => {
    const key = DISTINCTIVE.exec(code)?.[0];
    if (!key || hasFileName(code)) return [];
    const claim = Object.assign(claimIn(passage, { text: key, offset }), { forms: [key] });
    // A catalogue of models, or an example of one, does not say which the project uses.
    const isOneOfMany =
      /\d/.test(key) &&
      !/default/i.test(text) &&
      (isCatalogue || ABOUT_IT.test(text.slice(0, offset - block.start)) || claim.stance !== 'asserted');
    return isOneOfMany ? [] : claim;
  });
  return [...beside, ...ports, ...telling];
}

/** A note is not parsed, so only its lines that assign a value are read. */
function assignmentsIn(page: Page): Passage[] {
  return [...page.text.matchAll(/^(?!\w+: ).*\w=.*/gm)].map(({ 0: text, index: start }) => {
    const block = { kind: 'paragraph' as const, start, end: start + text.length, spans: [] };
    return { page, stance: 'asserted', folders: [], block, text, words: text };
  });
}

export const valueClaims = (pages: Page[], notes: Page[]): ValueClaim[] =>
  [...passagesOf(pages), ...notes.flatMap(assignmentsIn)].flatMap(valuesIn);
