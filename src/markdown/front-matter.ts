import { lineNumberAt, normalizeNewlines, oneLine, UserError } from '../util/index.ts';
import type { FrontMatter } from './fields.ts';
import { readFrontMatter, type YamlReading } from './yaml-reader.ts';
import { editYaml, writeYaml } from './yaml-writer.ts';

export interface MarkdownFile {
  /** Keys are in lower case. Every scalar is a string, as written: a commit id such as `1234e56` is no number. */
  data: FrontMatter;
  body: string;
  /** The line of the file on which the body starts, from 1. */
  bodyLine: number;
  /** Why the front matter could not be read. `data` is then empty. */
  problem?: { line: number; message: string };
}

const MAX_FRONT_MATTER_CHARS = 256 * 1024;
const OPENING_FENCE = /^(?:\s*\n)?---(?:[ \t]*(?<language>[a-z]+))?[ \t]*\r?\n/i;
const CLOSING_FENCE = /^---[ \t]*(?:\r?\n|$(?![\r\n]))/m;

interface Fences {
  language: string;
  /** Offsets of the YAML, and of the body after the closing fence. Both ends are undefined if it never closes. */
  start: number;
  end?: number;
  bodyStart?: number;
}

/** gray-matter gives no offsets, and takes an unclosed block or a page's opening rule for front matter. */
function findFences(text: string): Fences | undefined {
  if (!text.trimStart().startsWith('---')) return undefined;
  const opening = OPENING_FENCE.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const language = opening.groups?.language?.toLowerCase() ?? '';
  const closing = CLOSING_FENCE.exec(text.slice(start));
  if (!closing) return { language, start };
  return { language, start, end: start + closing.index, bodyStart: start + closing.index + closing[0].length };
}

/** A text's front matter as written, with its fences, or '' if it has none. */
export const rawFrontMatter = (text: string): string => text.slice(0, findFences(text)?.bodyStart ?? 0);

/** Splits a file into front matter and body. It never throws and never runs anything. */
export function parseFrontMatter(source: string): MarkdownFile {
  const text = normalizeNewlines(source.replace(/^\uFEFF/, ''));
  const fences = findFences(text);
  const plain: MarkdownFile = { data: {}, body: text, bodyLine: 1 };
  if (!fences) return plain;
  const { language, start, end, bodyStart } = fences;
  const openingLine = lineNumberAt(text, start) - 1;
  // Without a key on its first line, this is a page that opens with a horizontal rule.
  const looksLikeYaml = /^(?:\s*#.*\n)*\s*["']?[\w$.-]+(?: \w+)?["']?[ \t]*:/.test(text.slice(start, start + 2000));
  if (end === undefined || bodyStart === undefined) {
    return looksLikeYaml
      ? { ...plain, problem: { line: openingLine, message: 'the front matter has no closing ---' } }
      : plain;
  }
  const file: MarkdownFile = { data: {}, body: text.slice(bodyStart), bodyLine: lineNumberAt(text, bodyStart) };
  const yaml = text.slice(start, end);
  const isYaml = !language || language === 'yaml' || language === 'yml';
  const refusal = isYaml
    ? yaml.length > MAX_FRONT_MATTER_CHARS && 'it is larger than 256 KiB'
    : 'only YAML front matter is read';
  const result = refusal ? { cause: refusal } : readData(yaml);
  if ('data' in result) return { ...file, data: result.data };
  const conflict = yaml.search(/^<{7} /m);
  if (conflict === 0 || (conflict > 0 && looksLikeYaml))
    return {
      ...file,
      problem: { line: lineNumberAt(text, start + conflict), message: 'the front matter has a merge conflict' },
    };
  if (!language && !looksLikeYaml) return plain;
  // An unclosed bracket is noticed at the very end, which is not the line of the closing fence.
  const line = result.offset === undefined ? openingLine : lineNumberAt(text, Math.min(start + result.offset, end - 1));
  return { ...file, problem: { line, message: `the front matter cannot be read: ${result.cause}` } };
}

/** A subagent's description often has examples, in which lines such as `user: "…"` are no keys. */
function splitEntries(yaml: string): string[] {
  const examples = [...yaml.matchAll(/<example>.*?<\/example>/gs)];
  const starts = [...yaml.matchAll(/(?<=\n)[\w-]+[ \t]*:(?!\/\/)/g)]
    .map(({ index }) => index)
    .filter((start) => !examples.some(({ 0: text, index }) => start > index && start < index + text.length));
  return [0, ...starts].map((start, index) => yaml.slice(start, starts[index]));
}

/** One key and its value as YAML, on as many lines. What YAML cannot read is taken as text. */
function mendEntry(entry: string): string {
  const isReadable = (yaml: string): boolean => 'data' in readData(yaml);
  if (isReadable(entry)) return entry;
  const [, key, value = ''] = /^([\w-]+)[ \t]*:(.*)$/s.exec(entry) ?? [];
  const quoted = (text: string): string => JSON.stringify(text.trim().replace(/^(["'])((?:(?!\1\s*,).)*)\1$/, '$2'));
  const isList = /^\s*\n\s*- /.test(value);
  const asList = isList && entry.replace(/^[ \t]*- +(.*)/gm, (_, item) => `  - ${quoted(item)}`);
  if (asList && isReadable(asList)) return asList;
  const text = oneLine(value.replace(/^ *[|>][+-]?\n/, ''));
  return (key ? `${key}: ${quoted(text)}` : '') + entry.replace(/.+/g, '');
}

/**
 * The file with its front matter as strict YAML. Agents also take `globs: *.ts`, `description: Use: this`,
 * `argument-hint: [a] [b]`, a value that runs on with no indentation, and a key that is given twice.
 */
export function mendFrontMatter(source: string): string {
  const { problem } = parseFrontMatter(source);
  if (!problem) return source;
  const text = normalizeNewlines(source.replace(/^\uFEFF/, ''));
  const { start, end } = findFences(text) ?? {};
  const yaml = text.slice(start, end);
  if (end === undefined || yaml.length > MAX_FRONT_MATTER_CHARS || /^<{7} /m.test(yaml)) return source;
  const entries = splitEntries(yaml.replaceAll('\u00a0', ' '));
  const keyOf = (entry: string): string => entry.slice(0, entry.indexOf(':')).trim().toLowerCase();
  const last = new Map(entries.map((entry, index) => [keyOf(entry), index]));
  const mended = entries.map((entry, index) =>
    last.get(keyOf(entry)) === index ? mendEntry(entry) : entry.replace(/.+/g, ''),
  );
  return text.slice(0, start) + mended.join('') + text.slice(end);
}

/** Reads front matter as leniently as agents do. */
export function parseAgentFrontMatter(text: string): MarkdownFile {
  const strict = parseFrontMatter(text);
  return strict.problem ? parseFrontMatter(mendFrontMatter(text)) : strict;
}

function readData(yaml: string): YamlReading {
  const reading = readFrontMatter(yaml);
  // Text pasted from a web page often has no-break spaces, and no editor shows them.
  const offset = 'data' in reading ? -1 : yaml.search(/[:-]\u00a0/);
  return offset < 0 ? reading : { offset, cause: 'it has a no-break space where YAML needs a space' };
}

/** A new file's text. Keys without a value, and empty lists, are left out. */
export function stringifyFrontMatter(data: FrontMatter, body: string): string {
  const entries = Object.entries(data).filter(([, value]) => !isEmpty(value));
  if (entries.length === 0) return findFences(body) ? `---\n---\n${body}` : body;
  return `---\n${writeYaml(Object.fromEntries(entries)).trim()}\n---\n${body.endsWith('\n') ? body : `${body}\n`}`;
}

function isEmpty(value: unknown): boolean {
  return value === undefined || (Array.isArray(value) && value.length === 0);
}

/**
 * Sets keys in a file's front matter, or removes those set to undefined or an empty list.
 * Other keys, comments and line endings stay. The front matter must have no `problem`.
 */
export function updateFrontMatter(source: string, changes: FrontMatter): string {
  const text = normalizeNewlines(source);
  const { start = 0, end, bodyStart } = findFences(text) ?? {};
  const withLineEndings = (result: string): string =>
    source.includes('\r\n') ? result.replaceAll('\n', '\r\n') : result;
  if (end === undefined || parseFrontMatter(text).bodyLine === 1)
    return withLineEndings(stringifyFrontMatter(changes, text));
  const values = Object.entries(changes).map(([key, value]): [string, unknown] => [
    key,
    isEmpty(value) ? undefined : value,
  ]);
  const yaml = editYaml(text.slice(start, end), values);
  // The reader forgives some wrong indentation that the editor does not.
  if (yaml === undefined)
    throw new UserError(
      'The front matter is not valid YAML, so it was not changed.',
      'Mend its indentation in an editor.',
    );
  return withLineEndings(`${text.slice(0, start)}${yaml}---\n${text.slice(bodyStart)}`);
}
