import picomatch from 'picomatch';
import { languageOf } from '../../code/index.ts';
import { escapeRegExp, hasTooManyWildcards, memoize } from '../../util/index.ts';
import { tidyPath } from '../records/mentions.ts';
import { findImports, importedName, lastWordOf } from './imports.ts';
import type { Rule } from './rule.ts';

const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;
const IS_WORD = /^[\p{L}\p{N}_$]/u;
const [WORD_START, WORD_END] = [String.raw`(?<![\p{L}\p{N}_$])`, String.raw`(?![\p{L}\p{N}_$])`];
const MAX_PATTERN_CHARS = 500;

/** Only `*`, `?` and `{a,b}` are special, so `app/(shop)/[id]` is a folder and no glob is a regular expression. */
const matcherOf = memoize((written: string): ((path: string) => boolean) => {
  const glob = tidyPath(written).replace(/\/$/, '').replace(/^\.$/, '**');
  if (!glob || glob.length > MAX_PATTERN_CHARS || hasTooManyWildcards(glob)) return () => false;
  const literal = glob
    .replace(/[()[\]|+@!^$"]/g, '\\$&')
    .replace(/^\//, '')
    // People write `src/**.ts` for `src/**/*.ts`.
    .replace(/(?<=^|\/)\*\*(?=[^/*])/, '**/*');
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

const NOT_CODE = /^(?:Markdown|JSON|YAML|TOML|INI|XML|TeX|Configuration|Requirements)$/;

function isSource(path: string): boolean {
  const language = languageOf(path, '');
  return language !== undefined && !NOT_CODE.test(language.name);
}

export function appliesTo({ applies, except }: Pick<Rule, 'applies' | 'except'>, path: string): boolean {
  const isIncluded = applies.length > 0 ? applies.some((glob) => isCovered(glob, path)) : isSource(path);
  return isIncluded && !except.some((glob) => matcherOf(glob)(path));
}

/** The pattern's own tokens, with any spacing between them. */
function literally(pattern: string): string {
  const tokens = pattern.match(TOKEN) ?? [];
  const parts = tokens.map((token) => {
    if (IS_WORD.test(token)) return WORD_START + escapeRegExp(token) + WORD_END;
    return /["']/.test(token) ? `["']` : escapeRegExp(token);
  });
  return parts.join(String.raw`\s*`);
}

const expressionOf = memoize((pattern: string) => new RegExp(literally(pattern.slice(0, MAX_PATTERN_CHARS)), 'gu'));

/** A word that any code which matches the pattern has, if there is one. */
export function keywordOf(pattern: string): string | undefined {
  const name = importedName(pattern);
  return name ? lastWordOf(name) : pattern.match(/[\w\u0080-\uffff]+/g)?.sort((a, b) => b.length - a.length)[0];
}

/** The offsets at which a file's code, whose comments are blanked, holds what a rule forbids. */
export function findForbidden(pattern: string, path: string, code: string): number[] {
  if (!code.includes(keywordOf(pattern) ?? '')) return [];
  const name = importedName(pattern);
  return name ? findImports(name, path, code) : [...code.matchAll(expressionOf(pattern))].map(({ index }) => index);
}
