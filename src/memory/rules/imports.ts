import { posix } from 'node:path';
import { languageOf } from '../../code/index.ts';
import { escapeRegExp, isInside, memoize } from '../../util/index.ts';

const IMPORT = /^import[ :] ?["'<]?(?:node:)?(?<name>[\w@.~#$][\w@./:\\-]{0,200}?)["'>]?;?$/;
const EXTENSION = String.raw`\.(?:[cm]?[jt]sx?|json|vue|svelte|rb|php|dart)`;
const ENDS_IN_EXTENSION = new RegExp(`${EXTENSION}$`);
const BEFORE_SPECIFIER = String.raw`(?<![\w$])(?:from|import|require|require_relative)\s*(?:\(\s*)?`;
const RELATIVE_IMPORT = new RegExp(String.raw`${BEFORE_SPECIFIER}["'](\.\.?/[^"'\n]{0,200})["']`, 'g');
const LINE_START = String.raw`(?<=^[ \t]{0,40})`;

/** The module that a pattern such as `import lodash` names. */
export const importedName = (pattern: string): string | undefined => IMPORT.exec(pattern)?.groups?.name;

/** The last word of a module's name, which every way of importing it has. */
export const lastWordOf = (name: string): string | undefined =>
  name.replace(ENDS_IN_EXTENSION, '').match(/\w+/g)?.at(-1);

/** `from urllib import parse, request` and `use std::{fs, io}` import a module without spelling its name. */
function listedImports(name: string): string[] {
  const [, parent, leaf] = /^(.+)(?:\.|::)(\w+)$/.exec(name) ?? [];
  if (!parent) return [];
  const [from, item] = [escapeRegExp(parent), String.raw`(?<![\w:.]| as )${leaf}\b`];
  return [
    String.raw`${LINE_START}from +${from} +import +(?:\([^)]{0,2000}?|[^\n(]{0,300}?)${item}`,
    String.raw`\buse +${from}::\{[^;]{0,2000}?${item}`,
  ];
}

/** The ways in which a language imports a module or a part of it. */
function importsOf(name: string, syntax: string | undefined): string[] {
  const module = escapeRegExp(name);
  // In Go's standard library, `log/slog` is no part of `log`.
  const part = syntax === 'go' && !name.includes('.') ? '' : String.raw`(?:/[^"'\x60\n]{0,200}|${EXTENSION})?`;
  const quoted = String.raw`["'\x60](?:node:|npm:|package:)?${module}${part}["'\x60]`;
  if (syntax === 'go') return [String.raw`${quoted}(?<=^import (?:\([^)]{0,4000}|(?:[\w.]+ )?\S{1,300}))`];
  // In JavaScript, the bare word after `import` is a local name.
  if (syntax === 'javascript' || syntax === 'html' || syntax === 'astro') return [BEFORE_SPECIFIER + quoted];
  const bare = String.raw`${module}(?![\w-])`;
  const keyword = String.raw`(?:from|import|(?:pub(?:\(\w+\))? )?use|(?:global )?using|extern crate)(?: static)?`;
  return [
    BEFORE_SPECIFIER + quoted,
    String.raw`${LINE_START}${keyword} +\\?${bare}(?!\s*=)`,
    String.raw`${LINE_START}import +(?:[\w.]+(?: as \w+)?, *){1,20}${bare}`,
    String.raw`#\s*include\s*[<"]${module}[/.>"]`,
    ...listedImports(name),
  ];
}

const expressionOf = memoize((syntax: string | undefined) =>
  memoize((name: string) => new RegExp(importsOf(name, syntax).join('|'), 'gm')),
);

/** The offsets at which a file's code imports a module. A name such as `src/db` is also found behind a relative path. */
export function findImports(name: string, path: string, code: string): number[] {
  const named = [...code.matchAll(expressionOf(languageOf(path, code)?.syntax)(name))];
  const target = name.replace(ENDS_IN_EXTENSION, '').replace(/\/$/, '');
  const leadsThere = ([, specifier = '']: RegExpMatchArray): boolean =>
    isInside(target, posix.join(posix.dirname(path), specifier).replace(ENDS_IN_EXTENSION, ''));
  const isProjectPath = /^\w.*\//.test(name) && !isInside(target, path);
  const relative = isProjectPath ? [...code.matchAll(RELATIVE_IMPORT)].filter(leadsThere) : [];
  return [...named, ...relative].map(({ index }) => index);
}
