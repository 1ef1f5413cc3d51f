import type { Language } from '../languages.ts';
import type { Declaration, SymbolKind } from './declaration.ts';

const KEYWORDS: [SymbolKind, string][] = [
  ['enum', 'enum class|enum'],
  ['class', 'class|object|actor|contract|mixin|@interface|@implementation'],
  ['interface', 'fun interface|interface|protocol|@protocol|service|defprotocol'],
  ['struct', 'struct|message|model|input'],
  ['trait', 'trait'],
  ['extension', 'extension|defimpl'],
  ['module', 'defmodule|namespace|module'],
  ['type', 'typealias|type'],
  ['macro', 'defmacrop?|macro'],
  ['function', 'function|func|fun|fn|defp?|sub|proc|rpc'],
  ['constant', 'const val|const|val|let'],
  ['variable', 'var'],
];

const MODIFIERS = [
  'public|private|protected|internal|fileprivate|open|export|default|pub|local|static|final|abstract|sealed|override',
  'async|suspend|inline|operator|infix|tailrec|extern|external|expect|actual|unsafe|mutating|mutable|nonisolated',
  'data|value|inner|annotation|companion|case|implicit|lazy|lateinit|indirect|base|class(?= (?:func|var) )',
].join('|');

const NAME = '[\\p{L}_][\\p{L}\\p{N}_]*';
const PREFIX = `(?:(?:${MODIFIERS}|@\\w+)(?:\\([^()]{0,80}\\))? +){0,6}`;
const KEYWORD = `(?:${KEYWORDS.map(([, words]) => `(${words})`).join('|')}) +`;
const TYPE_PARAMETERS = '(?:<[^()]{0,80}> +)?';
const OWNER = `(?:(?<owner>${NAME}(?:\\.${NAME}){0,8})(?:<[^()]{0,80}>)?\\??[.:](?=\\S))?`;
const DECLARED_NAME = `(?<name>${NAME}(?:-${NAME}){0,8}(?:[?!](?=\\())?)`;
const BY_KEYWORD = new RegExp(`^${PREFIX}${KEYWORD}${TYPE_PARAMETERS}${OWNER}${DECLARED_NAME}`, 'du');

const SHELL_FUNCTION = /^(?<name>[\w:.-]+) ?\(\) *(?:\{|$)/d;
const STATEMENT = '(?:return|else|new|await|throw|yield|if|for|while|switch|case|do|try|catch|when|guard|in)\\b';
const RETURN_TYPE = `(?:(?!${STATEMENT})[\\w<][\\w<>,?.:*&[\\]]{0,80} ){1,5}[*&]{0,2}`;
const TYPED_NAME = `(?:(?<owner>\\w+)::)?(?!${STATEMENT})(?<name>\\w+)(?:<[\\w, ]{1,80}>)?`;
const PARAMETERS = '\\([^;]*(?:\\)[\\w ]{0,20}(?:\\{|=>)|$)';
const TYPED_FUNCTION = new RegExp(`^${RETURN_TYPE}${TYPED_NAME}${PARAMETERS}`, 'd');

/** How functions are written where no keyword opens them. Elsewhere these shapes are calls. */
const WITHOUT_KEYWORD: Partial<Record<Language['syntax'], RegExp>> = {
  shell: SHELL_FUNCTION,
  c: TYPED_FUNCTION,
  csharp: TYPED_FUNCTION,
  groovy: TYPED_FUNCTION,
  java: TYPED_FUNCTION,
};

const CLOSES_A_BLOCK = /^(?:\}|end\b)/;
const CONTINUES_A_HEADER = /^[)\]{>]|^where\b/;
const MAX_HEADER_LENGTH = 400;

/**
 * Definitions by their keyword, and their ranges by indentation. It serves languages without a grammar,
 * and what a syntax error hides from a parser. `code` has its comments and strings blanked.
 */
export function findByKeywords(code: string, syntax: Language['syntax']): Declaration[] {
  const declarations: Declaration[] = [];
  const open: { declaration: Declaration; indent: number }[] = [];
  let lastEnd = 0;
  for (const { 0: line, index } of code.matchAll(/.+/g)) {
    const content = line.trim();
    // A preprocessor line stands at the margin, and closes nothing.
    if (!content || content.startsWith('#')) continue;
    const indent = line.search(/\S/);
    const end = index + indent + content.length;
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      if (top.indent === indent && CONTINUES_A_HEADER.test(content)) {
        const isInParameters = content.startsWith(')') && code[(top.declaration.bodyStart ?? 0) - 1] === '(';
        if (isInParameters)
          top.declaration.bodyStart = index + indent + bodyOffset(content.slice(0, MAX_HEADER_LENGTH));
        break;
      }
      top.declaration.end = top.indent === indent && CLOSES_A_BLOCK.test(content) ? end : lastEnd;
      open.pop();
    }
    const declaration = readHeader(content.slice(0, MAX_HEADER_LENGTH), index + indent, WITHOUT_KEYWORD[syntax]);
    if (declaration) {
      declarations.push(declaration);
      open.push({ declaration, indent });
    }
    lastEnd = end;
  }
  for (const { declaration } of open) declaration.end = lastEnd;
  return declarations;
}

/** A body starts at a brace, or at the `=` or `do` that follows the parameters. */
function bodyOffset(header: string): number {
  return header.search(/\{|(?: =>? |,? do\b)(?<=\)[^()]*)|$/);
}

function readHeader(header: string, start: number, withoutKeyword: RegExp | undefined): Declaration | undefined {
  const byKeyword = BY_KEYWORD.exec(header);
  const match = byKeyword ?? withoutKeyword?.exec(header);
  const name = match?.groups?.name;
  const offset = match?.indices?.groups?.name?.[0];
  if (!name || offset === undefined) return undefined;
  const kind = KEYWORDS.find((_, index) => byKeyword?.[index + 1])?.[0] ?? 'function';
  const body = kind === 'constant' || kind === 'variable' ? header.search(/[={]|$/) : bodyOffset(header);
  return {
    name,
    kind,
    owner: match.groups?.owner,
    nameStart: start + offset,
    start,
    end: start,
    bodyStart: start + body,
  };
}
