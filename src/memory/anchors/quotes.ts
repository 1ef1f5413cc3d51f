import { type Anchor, bareName, type CodeView, countWord, stripComments } from '../../code/index.ts';
import { unique } from '../../util/index.ts';
import { isFile } from '../records/mentions.ts';

const MAX_QUOTES = 8;
const MAX_TEXT_CHARS = 4000;
const MARKED = /`([^`\n]{2,80})`|"([^"\n]{2,80})"|(?<!\w)'([^'\n]{2,80})'(?!\w)/g;
const SETTING =
  /(?<![\w.-])([a-z_][\w.-]{1,60})`?(?=( ?= ?|: | (?:is set to|defaults to|is|to|of) )[`"']?([\w./-]{0,60}\w))/gi;
const VALUE = /(?<![\w.-])\d[\d_.]{0,20}\d(?![\w-]|\.\d)|(?<=\b(?:is|to|in|uses?) )[A-Z]{3,20}\b/g;
/** `30s` or `eu-west-1`. The code may keep the number of `25MB` without its unit. */
const MIXED_VALUE = /(?<![\w.-])(?:(\d{2,20})|\d)[a-z]{1,3}\b|(?<![\w./-])[a-z]{2,20}(?:-[a-z]{1,20}){0,3}-\d{1,4}\b/gi;
/** Matches an identifier, which the `symbol` checker and the definition's own anchor already check. */
const IDENTIFIER = /^(?=.*(?:[a-z][A-Z]|_|\(\)))[A-Za-z_$][\w$.]*(?:\(\))?$/;

/** Only words and numbers count, so `port=80` is in `"port": 80`. */
const wordsOf = (text: string): string =>
  ` ${(text.replace(/(?<=\d)_(?=\d)/g, '').match(/[\p{L}\p{N}_]+(?:\.\d+)*/gu) ?? []).join(' ')} `;

/** The code of the files that are anchored whole, by path. A file that cannot be read has none. */
function wholeFiles(view: CodeView, anchors: Anchor[]): [path: string, words: string | undefined][] {
  return anchors.flatMap(({ path, symbol }) => {
    const text = symbol ? undefined : view.read(path);
    return text === undefined && (symbol || !view.lacks(path))
      ? []
      : [[path, text && wordsOf(stripComments(path, text))]];
  });
}

/** The values that a text quotes from the files that it is anchored to as a whole. */
export function quotesFrom(view: CodeView, anchors: Anchor[], text: string): string[] {
  const code = wholeFiles(view, anchors)
    .map(([, words]) => words)
    .join('\n');
  const words = code ? text.slice(0, MAX_TEXT_CHARS) : '';
  const isAnchored = (quote: string): boolean =>
    anchors.some(({ symbol }) => symbol && countWord(quote, bareName(symbol)) > 0);
  const marked = [...words.matchAll(MARKED)]
    .map((match) => match.slice(1).join(''))
    .filter((quote) => !IDENTIFIER.test(quote) && !isFile(quote));
  const settings = [...words.matchAll(SETTING)].flatMap(([, key, joint, value]) =>
    /=|\d|[A-Z]{2}|true|false/.test(`${joint}${value}`) ? `${key}=${value}` : [],
  );
  // A bare value that the file has several times may be there by chance.
  const mixed = [...words.matchAll(MIXED_VALUE)].map(([whole, number = whole]) =>
    code.includes(wordsOf(whole)) ? whole : number,
  );
  const values = [...(words.match(VALUE) ?? []), ...mixed].filter((value) => code.split(wordsOf(value)).length === 2);
  const found = unique([...marked, ...settings, ...values]).filter(
    (quote) => wordsOf(quote).trim() && code.includes(wordsOf(quote)),
  );
  const isInAnother = (quote: string, index: number): boolean =>
    found.some(
      (other, at) => wordsOf(other).includes(wordsOf(quote)) && (at < index || wordsOf(other) !== wordsOf(quote)),
    );
  return found.filter((quote, index) => !isAnchored(quote) && !isInAnother(quote, index)).slice(0, MAX_QUOTES);
}

/** The quotes that those files no longer contain. If a file is missing, its anchor reports that instead. */
export function lostQuotes(view: CodeView, anchors: Anchor[], quotes: string[]): { quote: string; path: string }[] {
  const files = quotes.length > 0 ? wholeFiles(view, anchors) : [];
  if (files.length === 0 || files.some(([, words]) => words === undefined)) return [];
  const path = files.map(([file]) => file).join(' or ');
  return quotes
    .filter((quote) => !files.some(([, words]) => words?.includes(wordsOf(quote))))
    .map((quote) => ({ quote, path }));
}
