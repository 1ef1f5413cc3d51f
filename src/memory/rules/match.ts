import picomatch from 'picomatch';
import { languageOf } from '../../code/index.ts';
import { escapeRegExp, hasTooManyWildcards, memoize } from '../../util/index.ts';
import { tidyPath } from '../records/mentions.ts';
import type { Rule } from './rule.ts';

const IMPORT = /^import[ :] ?["'<]?(?<name>[\w@][\w@./:\\-]*?)["'>]?;?$/;
const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;
const IS_WORD = /^[\p{L}\p{N}_$]/u;
const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}_$])`, String.raw`(?![\p{L}\p{N}_$])`];
const MAX_PATTERN_CHARS = 500;

/** Only `*`, `?` and `{a,b}` are special, so `app/(shop)/[id]` is a folder and no glob is a regular expression. */
const matcherOf = memoize((written: string): ((path: string) => boolean) => {
  const glob = tidyPath(written).replace(/\/$/, '').replace(/^\.$/, '**');
  if (!glob || glob.length > MAX_PATTERN_CHARS || hasTooManyWildcards(glob)) return () => false;
  const literal = glob.replace(/[()[\]|+@!^$"]/g, '\\$&').replace(/^\//, '');
  // A file's name alone, such as `*.ts`, stands for it in any folder.
  const anywhere = /^[^/]*(?:\*|\w\.)[^/]*$/.test(glob) ? `**/${literal}` : literal;
  return picomatch([anywhere, `${anywhere}/**`], { dot: true });
});

/** Prose may quote what code must not hold, so it is covered only by a glob that ends in its extension. */
function isCovered(glob: string, path: string): boolean {
  if (!matcherOf(glob)(path)) return false;
  const extension = /\.(mdx?|mdc|markdown|txt|rst|adoc)$/i.exec(path)?.[1];
  return !extension || new RegExp(`[.{,]${extension}(?:$|[,}])`).test(glob);
}

export function appliesTo({ applies, except }: Pick<Rule, 'applies' | 'except'>, path: string): boolean {
  const isIncluded = applies.length > 0 ? applies.some((glob) => isCovered(glob, path)) : languageOf(path, '')?.outline;
  return Boolean(isIncluded) && !except.some((glob) => matcherOf(glob)(path));
}

/** The ways in which languages import a module or a part of it. */
function importsOf(name: string): string {
  const module = escapeRegExp(name);
  const quoted = String.raw`["'\x60](?:node:)?${module}(?:[/.][^"'\x60\n]{0,200})?["'\x60]`;
  const bare = String.raw`${module}(?![\w-])`;
  return [
    String.raw`${WORD_START}(?:from|import|require|require_relative)\s*(?:\(\s*)?${quoted}`,
    String.raw`(?<=^[ \t]{0,40})(?:from|import(?: static)?|(?:pub )?use|using|extern crate) +${bare}(?![^\n]{0,200} from ["']|\s*=)`,
    String.raw`(?<=^[ \t]{0,40})import +(?:[\w.]+(?: as \w+)?, *){1,20}${bare}(?![^\n]{0,200} from ["'])`,
    String.raw`#\s*include\s*[<"]${module}[/.>"]`,
    // Go lists its imports in brackets.
    String.raw`${quoted}(?<=^import (?:\([^)]{0,4000}|[\w.]+ \S{1,300}))`,
  ].join('|');
}

/** The pattern's own tokens, with any spacing between them. */
function literally(pattern: string): string {
  const tokens = pattern.match(TOKEN) ?? [];
  const parts = tokens.map((token) =>
    IS_WORD.test(token)
      ? WORD_START + escapeRegExp(token) + WORD_END
      : /["']/.test(token)
        ? `["']`
        : escapeRegExp(token),
  );
  return parts.join(String.raw`\s*`);
}

const expressionOf = memoize((pattern: string): RegExp => {
  const name = IMPORT.exec(pattern)?.groups?.name;
  return new RegExp(
    name ? importsOf(name.replace(/^node:/, '')) : literally(pattern.slice(0, MAX_PATTERN_CHARS)),
    'gmu',
  );
});

/** A word that any code which matches the pattern has, if there is one. */
export function keywordOf(pattern: string): string | undefined {
  const words = (IMPORT.exec(pattern)?.groups?.name?.replace(/^node:/, '') ?? pattern).match(/[\w\u0080-\uffff]+/g);
  return words?.sort((a, b) => b.length - a.length)[0];
}

/** The offsets at which code, whose comments are blanked, holds what a rule forbids. */
export function findForbidden(pattern: string, code: string): number[] {
  return code.includes(keywordOf(pattern) ?? '')
    ? [...code.matchAll(expressionOf(pattern))].map(({ index }) => index)
    : [];
}
