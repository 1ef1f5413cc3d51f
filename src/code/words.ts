import { escapeRegExp, only, unique } from '../util/index.ts';

const joins = (inner = '', outer = ''): boolean => /\w/.test(outer) && /\w/.test(inner);

/** Where a word next stands whole, or -1. */
export function indexOfWord(text: string, word: string, from = 0): number {
  let index = word ? text.indexOf(word, from) : -1;
  while (index >= 0 && (joins(word[0], text[index - 1]) || joins(word.at(-1), text[index + word.length])))
    index = text.indexOf(word, index + word.length);
  return index;
}

export function countWord(text: string, word: string): number {
  let count = 0;
  for (let index = indexOfWord(text, word); index >= 0; index = indexOfWord(text, word, index + word.length)) count++;
  return count;
}

/** Replaces a path or a name where it stands whole, and is followed by `suffix`, which stays. */
export function replaceWord(text: string, word: string, replacement: string, suffix = ''): string {
  const pattern = `(?<![\\w/.-])${escapeRegExp(word)}(?=${escapeRegExp(suffix)}(?![\\w/#@-]|\\.\\w))`;
  return text.replace(new RegExp(pattern, 'g'), () => replacement);
}

const MAX_LINE_LENGTH = 400;
const MAX_LINES_TRIED = 40;
const MIN_CONTEXT_CHARS = 12;

/**
 * Follows a name that no parser lists, such as an environment variable: the result is the one new word that stands
 * in its place in an otherwise unchanged line. A line that opens a body says nothing of that body, and is not used.
 */
export function replacementOf(name: string, before: string, after: string): string | undefined {
  const linesOf = (code: string): string[] =>
    code.split('\n').flatMap((line) => (line.length > MAX_LINE_LENGTH ? [] : line.trim().replace(/\s+/g, ' ')));
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
  const now = linesOf(after);
  const old = linesOf(before).filter((line) => word.test(line) && !/[{:(=>]$|^def /.test(line));
  const found = old.slice(0, MAX_LINES_TRIED).flatMap((line) => {
    const parts = line.split(word);
    if (parts.join('').length < MIN_CONTEXT_CHARS) return [];
    const [head, ...rest] = parts.map(escapeRegExp);
    const pattern = new RegExp(`^${head}([A-Za-z_$][\\w$]*)${rest.join('(?:\\1)')}$`);
    return now.flatMap((other) => pattern.exec(other)?.[1] ?? []);
  });
  return only(unique(found).filter((other) => countWord(before, other) === 0));
}
