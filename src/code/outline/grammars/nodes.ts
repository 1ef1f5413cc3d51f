import type { Node } from 'web-tree-sitter';
import type { SymbolKind } from '../declaration.ts';

export type { Node };

/** One name that a node declares. Its range and body are the node's own, unless given. */
export interface Found {
  kind: SymbolKind;
  name: Node | null | undefined;
  whole?: Node | null;
  /** An earlier sibling at which the range starts, such as an attribute. */
  first?: Node | null;
  body?: Node | null;
  owner?: string;
}

export interface Grammar {
  /** Maps a node type to a kind, if its `name` field is what it declares, or else to a function that looks closer. */
  nodes: Record<string, SymbolKind | ((node: Node) => Found[])>;
  /** Blanks what the grammar cannot read, keeping every offset. */
  prepare?(text: string): string;
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childrenOfType(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];
}

/** In languages with no keyword for constants, capitals mark a constant. */
export function valueKind(name: Node | null | undefined): SymbolKind {
  return /^_*[A-Z][A-Z\d_]*$/.test(name?.text ?? '') ? 'constant' : 'variable';
}

/** `Stack` from `*Stack[T]`, `&'a mut io::Stack<T>` or `Stack<T>`. */
export function bareTypeName(type: Node | null | undefined): Node | undefined {
  return type?.descendantsOfType('type_identifier')[0] ?? type ?? undefined;
}

export function blankMatches(text: string, pattern: RegExp): string {
  return text.replace(pattern, (match) => ' '.repeat(match.length));
}
