import { isObject } from '../../util/index.ts';

/** Leads from a file's root to a value: the names of members, and the positions of items. */
export type KeyPath = (string | number)[];

export interface Span {
  from: number;
  to: number;
}

/** The smallest edits of one file format. Each takes text that parses, and leaves all other bytes alone. */
export interface Syntax {
  /** Throws an error that says what is wrong, and on which line. */
  parse(text: string): unknown;
  /** Adds a member to the object at `parent`, or with no `name`, an item to the list there. */
  add(text: string, parent: KeyPath, name: string | undefined, value: unknown): string;
  replace(text: string, path: KeyPath, value: unknown): string;
  remove(text: string, path: KeyPath): string;
  /** Where a value is written, if that is in one piece. */
  spanOf(text: string, path: KeyPath): Span | undefined;
}

/** The same text for equal values, whatever the order of their members. */
export function canonicalJson(value: unknown): string {
  const sorted = (_: string, inner: unknown): unknown =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return JSON.stringify(value, sorted);
}

export function splice(text: string, { from, to }: Span, replacement = ''): string {
  return text.slice(0, from) + replacement + text.slice(to);
}

export function lineStart(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}
