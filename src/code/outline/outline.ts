import { readSource } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, oneLine, plural, UserError } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import { stripComments } from '../lexer/index.ts';
import { Lines } from '../lines.ts';
import type { SymbolKind } from './declaration.ts';
import { type Definition, findDefinitions } from './definitions.ts';

export interface OutlineSymbol {
  name: string;
  kind: SymbolKind;
  /** The names that enclose it, joined with dots. */
  parent?: string;
  /** How many symbols of the outline enclose it. */
  depth: number;
  /** Lines count from 1. The range holds decorators and modifiers, and not the comment above. */
  line: number;
  endLine: number;
  /** The declaration up to the body or value, on one line. */
  signature: string;
}

export interface Outline {
  /** Undefined for plain text. */
  language?: string;
  lines: number;
  /** The symbols, in the order of the file. */
  symbols: OutlineSymbol[];
  /** True when the parser could not read all of the file, so that symbols may be missing. */
  partial: boolean;
}

export interface FileOutline extends Outline {
  path: string;
  /** How many symbols were over the limit. */
  omitted: number;
}

export interface OutlineOptions {
  /** Also list fields, properties and enum members. */
  fields?: boolean;
  limit?: number;
}

const DEFAULT_LIMIT = 200;
const MAX_SIGNATURE_LENGTH = 160;
const MAX_HEADER_LENGTH = 2000;
const CONDITIONAL = /^[ \t]*#(?:if|el|endif).*/gm;
const LEADING_DECORATORS = /^(?:\s*(?:@(?!interface|implementation|protocol)|#?\[).*[\r\n])+/;

/** Every symbol of a text, fields included. `path` only tells the language; data and prose have no symbols. */
export async function outlineText(path: string, text: string): Promise<Outline> {
  const { definitions, hasErrors } = await findDefinitions(path, text);
  const code = stripComments(path, text);
  const lines = new Lines(text);
  const symbols = definitions.map((definition) => {
    const { name, kind, parent, depth, start, end } = definition;
    const range = { line: lines.lineAt(start), endLine: lines.lineAt(end - 1) };
    return { name, kind, parent, depth, ...range, signature: signatureOf(definition, code, lines) };
  });
  return { language: languageOf(path, text)?.name, lines: lines.count, symbols, partial: hasErrors };
}

function signatureOf(
  { name, kind, nameStart, start, end, bodyStart = end }: Definition,
  code: string,
  lines: Lines,
): string {
  if (kind === 'test') return `test ${clip(redact(oneLine(name)), MAX_SIGNATURE_LENGTH)}`;
  // `typedef struct {…} name` has its name last.
  if (bodyStart <= nameStart) return `${kind} ${name}`;
  const nameLineStart = Math.max(start, lines.startOf(lines.lineAt(nameStart)));
  const above = code.slice(Math.max(start, nameLineStart - MAX_HEADER_LENGTH), nameLineStart);
  const from = LEADING_DECORATORS.test(above) ? nameLineStart : nameLineStart - above.length;
  const header = oneLine(code.slice(from, Math.min(bodyStart, from + MAX_HEADER_LENGTH)).replace(CONDITIONAL, ''))
    .replace(/([([]) /g, '$1')
    .replace(/,? ([)\]])/g, '$1')
    .replace(/ ?(?:=>|= \{|[={:;,])$/, '');
  return clip(redact(header), MAX_SIGNATURE_LENGTH);
}

/** The outline of a file of the project, bounded. `path` is absolute or from the project's root. */
export async function outlineFile(project: Project, path: string, options: OutlineOptions = {}): Promise<FileOutline> {
  const source = readSource(project, path);
  if (!languageOf(source.path, source.text)?.outline) {
    throw new UserError(
      `${source.path} is not in a language that mixai can outline.`,
      'Name a source file. "mixai code refs" finds a name in any text.',
    );
  }
  const outline = await outlineText(source.path, source.text);
  const wanted = outline.symbols.filter(({ kind }) => options.fields || kind !== 'field');
  // Over the limit, the outermost symbols are kept, so that the outline still spans the file.
  const kept = new Set(wanted.toSorted((a, b) => a.depth - b.depth).slice(0, options.limit ?? DEFAULT_LIMIT));
  const symbols = wanted.filter((symbol) => kept.has(symbol));
  return { path: source.path, ...outline, symbols, omitted: wanted.length - symbols.length };
}

export function renderOutline({ path, language, lines, symbols, partial, omitted }: FileOutline): string {
  const ranges = symbols.map(({ line, endLine }) => (line === endLine ? `${line}` : `${line}-${endLine}`));
  const width = ranges.reduce((widest, range) => Math.max(widest, range.length), 0);
  return [
    `${path}: ${language}, ${plural(lines, 'line')}, ${plural(symbols.length + omitted, 'symbol')}`,
    ...symbols.map(({ depth, signature }, row) => `${ranges[row]?.padEnd(width)}  ${'  '.repeat(depth)}${signature}`),
    ...(omitted > 0 ? [`${omitted} more left out, innermost first. Raise the limit to see them.`] : []),
    ...(partial ? ['Part of this file could not be parsed, so symbols may be missing.'] : []),
  ].join('\n');
}
