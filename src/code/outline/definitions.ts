import { blankOut, clip } from '../../util/index.ts';
import { type Language, languageOf } from '../languages.ts';
import { findSpans } from '../lexer/index.ts';
import type { Declaration, Parsed, SymbolKind } from './declaration.ts';
import type { Node } from './grammars/nodes.ts';
import { findByKeywords } from './keywords.ts';

/** A declaration in its place among the others. */
export interface Definition extends Declaration {
  /** The enclosing names, joined with dots. */
  parent?: string;
  /** Like `parent`, but without the secondary names, as anchors write it. */
  namedParent?: string;
  depth: number;
}

/** Receives a file's tree-sitter tree before it is freed, and the text that was parsed. */
type TreeVisitor = (root: Node, source: string) => void;

const TYPES: SymbolKind[] = ['class', 'struct', 'interface', 'trait', 'enum', 'extension'];
const CALLABLES: SymbolKind[] = ['function', 'method', 'test'];
const VALUES: SymbolKind[] = ['constant', 'variable', 'field'];
const MAX_PARENT_LENGTH = 200;

/** What a file defines, in order, without local variables. Outlines, references and anchors all use this. */
export async function findDefinitions(
  path: string,
  text: string,
  visit?: TreeVisitor,
): Promise<{ definitions: Definition[]; hasErrors: boolean }> {
  const { outline: method, syntax } = languageOf(path, text) ?? {};
  if (!method || !syntax) return { definitions: [], hasErrors: false };
  const [sourcePath, source] = method === 'component' ? ['script.ts', scriptsOf(text)] : [path, text];
  const parsed = await runParser(method, sourcePath, source, visit);
  if (parsed && !parsed.hasErrors) return { definitions: placeDeclarations(parsed.declarations), hasErrors: false };
  const guessed = findByKeywords(blankOut(source, findSpans(sourcePath, source)), syntax);
  if (!parsed) return { definitions: placeDeclarations(guessed), hasErrors: method !== 'keywords' };
  // Keyword guesses fill in what the parser skipped. Values are not guessed, since a local would look global.
  const known = new Set(parsed.declarations.map(({ nameStart }) => nameStart));
  const skipped = guessed.filter(
    ({ kind, nameStart, start, end }) =>
      !known.has(nameStart) && !VALUES.includes(kind) && !source.slice(start, end).endsWith(';'),
  );
  return { definitions: placeDeclarations([...parsed.declarations, ...skipped]), hasErrors: true };
}

/** Loads the language's parser at first use. The result is undefined when there is none, or it gives up. */
async function runParser(
  method: NonNullable<Language['outline']>,
  path: string,
  text: string,
  visit?: TreeVisitor,
): Promise<Parsed | undefined> {
  if (method === 'keywords') return undefined;
  if (method !== 'typescript' && method !== 'component')
    return (await import('./tree-sitter.ts')).parseWithGrammar(method, text, visit);
  // Only a `.ts` file may write a cast as `<T>value`, which TSX would read as a tag.
  const grammar = /\.[cm]?ts$/i.test(path) ? 'typescript' : 'tsx';
  if (visit) await (await import('./tree-sitter.ts')).withTree(grammar, text, (root) => visit(root, text));
  try {
    return (await import('./typescript.ts')).parseTypeScript(path, text);
  } catch (error) {
    // Very deep nesting overflows the parser's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

const SCRIPT_START =
  /(?<![\s\S])---|<script\b(?![^<>]*\btype=["'](?:application|importmap|text\/(?!javascript)))[^<>]*>/g;

/** A component or page with everything but its scripts blanked. */
function scriptsOf(text: string): string {
  const markup: { start: number; end: number }[] = [];
  let position = 0;
  for (const { 0: opener, index } of text.matchAll(SCRIPT_START)) {
    if (index < position) continue;
    markup.push({ start: position, end: index + opener.length });
    const end = text.indexOf(opener === '---' ? '\n---' : '</script', index + opener.length);
    position = end < 0 ? text.length : end;
  }
  return blankOut(text, [...markup, { start: position, end: text.length }]);
}

function placeDeclarations(declarations: Declaration[]): Definition[] {
  const definitions: Definition[] = [];
  const open: Definition[] = [];
  for (const declaration of declarations.sort(
    (a, b) => a.start - b.start || b.end - a.end || a.nameStart - b.nameStart,
  )) {
    while (open.length > 0 && !encloses(open.at(-1) as Definition, declaration)) open.pop();
    const outer = open.at(-1);
    if (
      outer &&
      CALLABLES.includes(outer.kind) &&
      VALUES.includes(declaration.kind) &&
      !isParameter(outer, declaration)
    ) {
      continue;
    }
    const holder = outer && isParameter(outer, declaration) && declaration.kind === 'field' ? open.at(-2) : outer;
    const definition = placeIn(holder, declaration);
    definitions.push(definition);
    open.push(definition);
  }
  return definitions;
}

/** The names of `int a, b;` share one range, and neither holds the other. */
function encloses(outer: Declaration, inner: Declaration): boolean {
  return inner.start < outer.end && (inner.start > outer.start || inner.end < outer.end);
}

/** A constructor's parameter can declare a field of its class. */
function isParameter(outer: Declaration, inner: Declaration): boolean {
  return /^(?:constructor|__construct)$/.test(outer.name) && inner.end <= (outer.bodyStart ?? 0);
}

function placeIn(outer: Definition | undefined, declaration: Declaration): Definition {
  const isMember = declaration.owner !== undefined || (outer !== undefined && TYPES.includes(outer.kind));
  let { kind } = declaration;
  if (isMember && kind === 'function') kind = 'method';
  if (isMember && kind === 'variable') kind = 'field';
  const join = (...names: (string | undefined)[]): string | undefined =>
    clip([...names, declaration.owner].filter(Boolean).join('.'), MAX_PARENT_LENGTH) || undefined;
  return {
    ...declaration,
    kind,
    parent: join(outer?.parent, outer?.name),
    namedParent: join(outer?.namedParent, outer?.isSecondary ? '' : outer?.name),
    depth: outer ? outer.depth + 1 : 0,
  };
}

export function qualifiedName({ parent, name }: { parent?: string; name: string }): string {
  return parent ? `${parent}.${name}` : name;
}
