import { parse, TomlError } from 'smol-toml';
import { type AST, parseTOML } from 'toml-eslint-parser';
import type { Json } from '../../agents/index.ts';
import { isObject, newlineOf } from '../../util/index.ts';
import { appendEntry, type Brackets, removeEntry } from './brackets.ts';
import { indentAt, type KeyPath, lineStart, type Span, type Syntax, splice } from './syntax.ts';

/** A `[table]` with its lines, or one `key = value` line. */
interface Statement extends Span {
  path: KeyPath;
  /** For a line: its value, and the path of the table that it stands in. */
  line?: { value: AST.TOMLContentNode; table: KeyPath };
}

const spanOfNode = ({ range: [from, to] }: AST.TOMLNode): Span => ({ from, to });
const keysOf = ({ key }: AST.TOMLKeyValue): string[] =>
  key.keys.map((part) => ('name' in part ? part.name : part.value));
const startsWith = (path: KeyPath, prefix: KeyPath): boolean => prefix.every((step, index) => path[index] === step);
const isTableList = (value: unknown): value is Json[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

function statementsOf(text: string): Statement[] {
  const lineOf = (node: AST.TOMLKeyValue, table: KeyPath): Statement => ({
    ...spanOfNode(node),
    path: [...table, ...keysOf(node)],
    line: { value: node.value, table },
  });
  return parseTOML(text, { tomlVersion: '1.1' }).body[0].body.flatMap((node) =>
    node.type === 'TOMLTable'
      ? [{ ...spanOfNode(node), path: node.resolvedKey }, ...node.body.map((line) => lineOf(line, node.resolvedKey))]
      : [lineOf(node, [])],
  );
}

function childrenOf(node: AST.TOMLContentNode): { node: AST.TOMLNode; path: KeyPath; value: AST.TOMLContentNode }[] {
  if (node.type === 'TOMLArray') return node.elements.map((value, index) => ({ node: value, path: [index], value }));
  if (node.type === 'TOMLValue') return [];
  return node.body.map((member) => ({ node: member, path: keysOf(member), value: member.value }));
}

const bracketsOf = (node: AST.TOMLContentNode): Brackets => ({
  ...spanOfNode(node),
  entries: childrenOf(node).map((child) => spanOfNode(child.node)),
});

/** The innermost value after an `=` that holds `path`, and what is left of the path there. */
function inlineValue(text: string, path: KeyPath): { node: AST.TOMLContentNode; rest: KeyPath } | undefined {
  const descend = (node: AST.TOMLContentNode, rest: KeyPath): { node: AST.TOMLContentNode; rest: KeyPath } => {
    const child = childrenOf(node).find((candidate) => startsWith(rest, candidate.path));
    return child ? descend(child.value, rest.slice(child.path.length)) : { node, rest };
  };
  const holder = statementsOf(text).find((statement) => statement.line && startsWith(path, statement.path));
  return holder?.line && descend(holder.line.value, path.slice(holder.path.length));
}

const renderString = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');

function renderKey(path: KeyPath): string {
  return path
    .flatMap((step) => (typeof step === 'number' ? [] : /^[\w-]+$/.test(step) ? step : renderString(step)))
    .join('.');
}

const renderPair = (path: KeyPath, value: unknown): string => `${renderKey(path)} = ${renderValue(value)}`;
const renderPairs = (table: Json): string[] => Object.entries(table).map(([key, value]) => renderPair([key], value));

function renderValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(', ')}]`;
  if (isObject(value)) return Object.keys(value).length === 0 ? '{}' : `{ ${renderPairs(value).join(', ')} }`;
  return typeof value === 'string' ? renderString(value) : String(value);
}

const lineEnd = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$/);

function insertAfterLine(text: string, offset: number, lines: string[]): string {
  const end = lineEnd(text, offset);
  return splice(text, { from: end, to: end }, ['', ...lines].join(newlineOf(text)));
}

function appendTable(text: string, header: string, table: Json): string {
  const lines = [header, ...renderPairs(table)];
  if (text.trim() === '') return [...lines, text].join(newlineOf(text));
  return insertAfterLine(text, text.trimEnd().length, ['', ...lines]);
}

/** Cuts a statement's lines, and the empty line above a table. */
function cutStatement(text: string, { from, to, line }: Statement): string {
  const [start, end] = [lineStart(text, from), lineEnd(text, to)];
  const above = (line ? /\r?\n$/ : /(?:\r?\n){1,2}$/).exec(text.slice(Math.max(0, start - 4), start))?.[0] ?? '';
  const below = above ? '' : ((line ? /^\r?\n/ : /^(?:\r?\n){1,2}/).exec(text.slice(end))?.[0] ?? '');
  return splice(text, { from: start - above.length, to: end + below.length });
}

function addLine(text: string, parent: KeyPath, name: string, value: unknown): string {
  const sibling = statementsOf(text).findLast(({ path, line }) =>
    line
      ? startsWith(path, parent) && startsWith(parent, line.table)
      : path.length === parent.length && startsWith(path, parent),
  );
  if (sibling) {
    const key = [...parent.slice((sibling.line?.table ?? parent).length), name];
    return insertAfterLine(text, sibling.to, [indentAt(text, sibling.from) + renderPair(key, value)]);
  }
  if (parent.length === 0) return renderPair([name], value) + newlineOf(text) + text;
  return appendTable(text, `[${renderKey(parent)}]`, { [name]: value });
}

export const toml: Syntax = {
  parse(text: string): unknown {
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file, which may hold a secret.
      throw new Error(`${error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '')} on line ${error.line}`);
    }
  },

  add(text: string, parent: KeyPath, name: string | undefined, value: unknown): string {
    const inline = inlineValue(text, parent);
    if (inline) {
      const entry = name === undefined ? renderValue(value) : renderPair([...inline.rest, name], value);
      return appendEntry(text, bracketsOf(inline.node), undefined, () => entry);
    }
    if (name === undefined) return appendTable(text, `[[${renderKey(parent)}]]`, isObject(value) ? value : {});
    if (parent.some((step) => typeof step === 'number')) return addLine(text, parent, name, value);
    // A list in brackets could not be extended with `[[name]]`, as people and agents' docs do it.
    if (isTableList(value))
      return value.reduce((added, item) => toml.add(added, [...parent, name], undefined, item), text);
    if (!isObject(value)) return addLine(text, parent, name, value);
    const [only, ...others] = Object.entries(value);
    // A table that holds only another needs no header of its own.
    if (only && others.length === 0 && (isObject(only[1]) || isTableList(only[1])))
      return toml.add(text, [...parent, name], ...only);
    return appendTable(text, `[${renderKey([...parent, name])}]`, value);
  },

  replace(text: string, path: KeyPath, value: unknown): string {
    const span = toml.spanOf(text, path);
    if (span) return splice(text, span, renderValue(value));
    const name = path.at(-1);
    return toml.add(toml.remove(text, path), path.slice(0, -1), typeof name === 'string' ? name : undefined, value);
  },

  remove(text: string, path: KeyPath): string {
    const inline = inlineValue(text, path.slice(0, -1));
    if (inline) {
      const wanted = [...inline.rest, ...path.slice(-1)];
      const index = childrenOf(inline.node).findIndex((child) => startsWith(child.path, wanted));
      if (index < 0) return text;
      const removed = removeEntry(text, bracketsOf(inline.node), index);
      // Dotted keys can spread one member over several entries.
      return inline.node.type === 'TOMLArray' ? removed : toml.remove(removed, path);
    }
    return statementsOf(text)
      .filter(
        (statement) => startsWith(statement.path, path) && !(statement.line && startsWith(statement.line.table, path)),
      )
      .reduceRight(cutStatement, text);
  },

  spanOf(text: string, path: KeyPath): Span | undefined {
    const inline = inlineValue(text, path);
    return inline?.rest.length === 0 ? spanOfNode(inline.node) : undefined;
  },
};
