import { listSources, type Source, sourcesWith } from '../../git/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, confine, isInside, oneLine, UserError } from '../../util/index.ts';
import { Lines } from '../lines.ts';
import type { SymbolKind } from '../outline/declaration.ts';
import { type Definition, findDefinitions, qualifiedName } from '../outline/definitions.ts';
import { mayDefine } from '../outline/guess.ts';
import { CONTEXTS, type Context, findOccurrences, type Occurrence } from './occurrences.ts';

interface Place {
  path: string;
  line: number;
  column: number;
  /** The line, cut to the part around the name. */
  text: string;
  /** The symbol that contains the occurrence. */
  parent?: string;
}

export interface References {
  symbol: string;
  definitions: (Place & { kind: SymbolKind; endLine: number })[];
  /** A line counts once. Uses in code come first, so a limit drops comments and prose before them. */
  uses: (Place & { context: Context })[];
  /** What was found, before the limit. */
  total: { definitions: number; uses: number; files: number };
  /** Files that were too large or unreadable, at most twenty. */
  skipped: string[];
  /** Files that were searched but not parsed, so that a definition in them counts as a use. */
  unparsed: number;
}

export interface ReferenceOptions {
  /** The most definitions, and the most uses, to return. */
  limit?: number;
  /** The search keeps to these files and folders, absolute or from the project's root. */
  paths?: string[];
  /** The search keeps to files with these extensions, with or without the dot. */
  extensions?: string[];
}

interface Match extends Source {
  occurrences: Occurrence[];
  lines: Lines;
  definitions?: Definition[];
}

const DEFAULT_LIMIT = 50;
const MAX_SKIPPED = 20;
const MAX_SYMBOL_LENGTH = 200;
const MAX_PARSED_CHARACTERS = 6_000_000;
const PREVIEW_LENGTH = 160;
const REDACTION_MARGIN = 2000;
const QUALIFIER = /::|->|[.#\\]/;

/** Where a name is defined and used. It matches whole identifiers and resolves no types. */
export async function findReferences(
  project: Project,
  written: string,
  options: ReferenceOptions = {},
): Promise<References> {
  const symbol = written.trim().replace(/\(\)$/, '');
  if (!symbol || symbol.length > MAX_SYMBOL_LENGTH || /[\r\n]/.test(symbol)) {
    throw new UserError(
      `"${clip(oneLine(written), 40)}" is not a symbol.`,
      'Give one name, such as parse or Cart.total.',
    );
  }
  const paths = await selectFiles(project, options);
  const limit = options.limit ?? DEFAULT_LIMIT;
  const parts = symbol.split(QUALIFIER);
  // `Cart.total` is called as `cart.total`. If no Cart defines it, it is plain text, such as a key in a setting.
  if (parts.length > 1 && parts.every(Boolean)) {
    const members = await search(project, paths, parts, limit);
    if (members.total.definitions > 0) return { symbol, ...members };
  }
  return { symbol, ...(await search(project, paths, [symbol], limit)) };
}

async function selectFiles(project: Project, { paths = [], extensions = [] }: ReferenceOptions): Promise<string[]> {
  const folders = paths.map((path) => projectPath(project, confine(project.root, path)));
  const endings = extensions.map((extension) => `.${extension.replace(/^\*?\./, '').toLowerCase()}`);
  const files = await listSources(project);
  const empty = folders.find((folder) => folder && !files.some((file) => isInside(folder, file)));
  if (empty) throw new UserError(`${empty} has no file to search.`, 'Check the path, and that git does not ignore it.');
  return files.filter(
    (file) =>
      (folders.length === 0 || folders.some((folder) => isInside(folder, file))) &&
      (endings.length === 0 || endings.some((ending) => file.toLowerCase().endsWith(ending))),
  );
}

/** `parts` is a name, after the names that must enclose its definition. */
async function search(
  project: Project,
  paths: string[],
  parts: string[],
  limit: number,
): Promise<Omit<References, 'symbol'>> {
  const name = parts.at(-1) ?? '';
  const skipped: string[] = [];
  const matches: Match[] = [];
  for (const source of sourcesWith(project, paths, name, (path) => skipped.push(path))) {
    const occurrences = findOccurrences(source, name);
    if (occurrences.length > 0) matches.push({ ...source, occurrences, lines: new Lines(source.text) });
  }
  const unparsed = await parseLikeliestFirst(matches, name);
  const definitions = matches.flatMap((match) =>
    definitionsOf(match, name)
      .filter((definition) => `.${qualifiedName(definition)}`.endsWith(`.${parts.join('.')}`))
      .map((definition) => ({ match, definition })),
  );
  const uses = matches
    .flatMap((match) => usesOf(match, name).map((occurrence) => ({ match, ...occurrence })))
    .sort((a, b) => CONTEXTS.indexOf(a.context) - CONTEXTS.indexOf(b.context));
  return {
    definitions: definitions
      .sort((a, b) => Number(a.definition.kind === 'field') - Number(b.definition.kind === 'field'))
      .slice(0, limit)
      .map(({ match, definition: { nameStart, end, kind, parent } }) => ({
        ...placeOf(match, nameStart),
        parent,
        kind,
        endLine: match.lines.lineAt(end - 1),
      })),
    uses: uses.slice(0, limit).map(({ match, offset, context }) => {
      const holder = match.definitions?.findLast(({ start, end }) => start <= offset && offset < end);
      return { ...placeOf(match, offset), parent: holder && qualifiedName(holder), context };
    }),
    total: { definitions: definitions.length, uses: uses.length, files: matches.length },
    skipped: skipped.slice(0, MAX_SKIPPED),
    unparsed,
  };
}

/** Parses the files that have the name in code, as far as the budget goes. Returns how many were left. */
async function parseLikeliestFirst(matches: Match[], name: string): Promise<number> {
  const candidates = matches.filter(({ occurrences }) => occurrences.some(({ context }) => context === 'code'));
  const likely = candidates.filter(({ text }) => mayDefine(text, name));
  let budget = MAX_PARSED_CHARACTERS;
  for (const match of new Set([...likely, ...candidates])) {
    if (match.text.length > budget) continue;
    budget -= match.text.length;
    match.definitions = (await findDefinitions(match.path, match.text)).definitions;
  }
  return candidates.filter(({ definitions }) => !definitions).length;
}

/** Extending a type, or naming a test after it, uses its name. */
function definitionsOf({ definitions = [] }: Match, name: string): Definition[] {
  return definitions.filter((each) => each.name === name && each.kind !== 'extension' && each.kind !== 'test');
}

function usesOf(match: Match, name: string): Occurrence[] {
  const defining = new Set(definitionsOf(match, name).map(({ nameStart }) => nameStart));
  const byLine = new Map<number, Occurrence>();
  for (const occurrence of match.occurrences) {
    if (defining.has(occurrence.offset)) continue;
    const line = match.lines.lineAt(occurrence.offset);
    const earlier = byLine.get(line);
    if (!earlier || CONTEXTS.indexOf(occurrence.context) < CONTEXTS.indexOf(earlier.context))
      byLine.set(line, occurrence);
  }
  return [...byLine.values()];
}

function placeOf({ path, text, lines }: Match, offset: number): Place {
  const line = lines.lineAt(offset);
  const start = lines.startOf(line);
  // Redact before cutting: half a secret would not be recognised.
  const from = Math.max(start, offset - REDACTION_MARGIN);
  const safe = redact(text.slice(from, Math.min(lines.startOf(line + 1), offset + REDACTION_MARGIN)));
  const lead = redact(text.slice(from, offset)).length - PREVIEW_LENGTH / 2;
  const preview = lead > 0 && oneLine(safe).length > PREVIEW_LENGTH ? `…${safe.slice(lead)}` : safe;
  return { path, line, column: offset - start + 1, text: clip(oneLine(preview), PREVIEW_LENGTH) };
}
