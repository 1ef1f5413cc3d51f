import { stripComments } from '../../code/index.ts';
import { escapeRegExp, groupBy, memoize, unique } from '../../util/index.ts';
import { singular } from '../claims/counts.ts';
import { folderOf, nameOf } from '../paths.ts';
import { isTest, type WordTest } from './code-search.ts';
import type { Tree } from './tree.ts';

/** Something whose members can be counted or listed: a folder, a glob, an enumeration, or a page's numbered headings. */
export interface Collection {
  path: string;
  /** The enumeration's name, when the file declares one. */
  name?: string;
}

/** Matches support files, which are not counted as members of their folder. */
const SUPPORT =
  /^[._]|^(?:index|mod|lib|main|readme|agents|claude|tests?|types?|utils?|helpers?|base|common|shared|constants|registry|factory|errors?|conftest)(?:\.|$)|(?:[_.-]|[a-z](?=[A-Z]))(?:utils?|helpers?|base|types|test)\.\w+$/i;
const MAX_BODY_CHARS = 8000;

/** One spelling for `ja-JP`, `ja_jp.ts` and `JaJp`. */
export const memberKey = (name: string): string =>
  name
    .replace(/(?<=.)\..*/, '')
    .toLowerCase()
    .replace(/[_-]/g, '');

export const isSupport = (name: string): boolean => SUPPORT.test(name);

const isMember = (entry: string): boolean => !isSupport(entry.replace(/\/$/, '')) && !isTest(entry);

/** The names in a folder. Those of its subfolders end with a slash. */
export function entriesIn({ files }: Tree, folder: string): string[] {
  const prefix = `${folder}/`;
  const below = files.files.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return unique(below.map((path) => path.replace(/\/.*/, '/')));
}

/** The pattern starts with the name, which makes it several times faster to search for. */
const headOf = memoize((name: string): RegExp => {
  const word = escapeRegExp(name);
  return new RegExp(
    String.raw`${word}(?:(?<=\benum (?:class )?${word})\b[^{\n]*\s*\{|(?<=\bclass ${word})\(.*Enum\):|(?<=\btype ${word}) =(?=\s*\|?\s*["'])|(?<=\b${word})(?: ?:[^=\n]{1,80})? = (?:new Set\(|z\.enum\(|Literal|&|vec!|\[\]\w+)?[[{])`,
  );
});

/** The members of an enum, a constant list, a union of strings or a table's keys. */
function enumerated(code: string, name: string): string[] | undefined {
  const head = headOf(name).exec(code);
  if (!head) return undefined;
  const body = code.slice(head.index + head[0].length).slice(0, MAX_BODY_CHARS);
  if (head[0].endsWith(':'))
    return [...(body.split(/\n\S/, 1)[0] ?? '').matchAll(/^ {2,4}(\w+) = /gm)].map((match) => match[1] ?? '');
  if (head[0].endsWith('='))
    return /^(?:\s*\|?\s*["'][^"'\n]*["'])+/.exec(body)?.[0].match(/(?<=["'])\w[^"'\n]*(?=["'])/g) ?? [];
  const members = [''];
  let depth = 0;
  for (const [token] of body.matchAll(/"[^"\n]*"|'[^'\n]*'|\w+|\.\.\.|[()[\]{},;]/g)) {
    if (/^[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token)) depth--;
    if (depth < 0 || (depth === 0 && token === ';')) return members.filter(Boolean);
    // The items of a spread cannot be counted here.
    if (depth === 0 && token === '...') return undefined;
    if (depth === 0 && token === ',') members.push('');
    else if (depth === 0 && /^[\w"']/.test(token) && !/^\w/.test(members.at(-1) ?? ''))
      members.splice(-1, 1, token.replace(/["']/g, ''));
    else if (members.at(-1) === '' && /^[([{]$/.test(token)) members.splice(-1, 1, token);
  }
  return undefined;
}

export const ENUMERATES: WordTest = {
  name: 'enumerates',
  passes: (file, name) => !isTest(file.path) && enumerated(file.text, name) !== undefined,
};

export async function membersOf(tree: Tree, { path, name }: Collection): Promise<string[] | undefined> {
  if (name) return enumerated(stripComments(path, (await tree.read(path)) ?? ''), name);
  const entries = entriesIn(tree, path).filter((entry) => !isTest(entry));
  return entries.length > 0 ? unique(entries.map((entry) => entry.replace(/(?<=.)[./].*/, ''))) : undefined;
}

const highest = (names: string[], pattern: RegExp): number => {
  const numbers = names.flatMap((name) => pattern.exec(name)?.[1] ?? []).map(Number);
  return numbers.length > names.length / 2 ? Math.max(...numbers) : 0;
};

/** Each way in which an author may have counted the things of this kind in a collection, the likeliest first. */
export async function countsOf(tree: Tree, collection: Collection, noun: string): Promise<number[]> {
  const { path, name } = collection;
  if (name) return [(await membersOf(tree, collection))?.length ?? 0];
  if (path.includes('*')) return [tree.files.matching(path).length];
  if (/\.mdc?$/.test(path)) {
    const pattern = new RegExp(String.raw`^#+ \W*${noun} #?(\d+)`, 'i');
    const headings = ((await tree.read(path)) ?? '').split('\n').filter((line) => pattern.test(line));
    return [headings.length, highest(headings, pattern)];
  }
  const members = entriesIn(tree, path).filter(isMember);
  const folders = members.filter((entry) => entry.endsWith('/'));
  const files = tree.files.files.filter((file) => file.startsWith(`${path}/`));
  const named = members.filter((entry) => memberKey(entry).endsWith(noun));
  const plain = [
    highest(members, /^V?(\d{1,4})(?!\d)/),
    named.length,
    members.length,
    folders.length,
    members.length - folders.length,
  ];
  return noun === 'file' ? [...plain, files.filter((file) => folderOf(file) === path).length, files.length] : plain;
}

/** How many entries of a folder have each extension. A loader or a schema beside the members has another. */
export const countsByType = (tree: Tree, folder: string): number[] =>
  [...groupBy(entriesIn(tree, folder).filter(isMember), (entry) => /\.\w+$|\/$/.exec(entry)?.[0]).values()].map(
    ({ length }) => length,
  );

export const isNamedFor = (noun: string, path: string): boolean => singular(nameOf(path)) === noun;
