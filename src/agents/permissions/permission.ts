import type { Json } from '../reading/json.ts';

/** From the strictest to the loosest. */
export const DECISIONS = ['deny', 'ask', 'allow'] as const;
export type Decision = (typeof DECISIONS)[number];

/** A rule of an agent's, in terms that fit every agent. */
export interface Permission {
  decision: Decision;
  kind: 'command' | 'read' | 'edit' | 'fetch' | 'webSearch' | 'mcp' | 'other';
  /**
   * `*` is all of its kind. In a command, `*` is any text, and ` *` at the end also none. A path is a glob from the
   * project's root, `~/` or `/`, and takes in what is below it. Else a host, `server/tool`, or the rule as written.
   */
  pattern: string;
}

/** How a rule is kept: as a line, an item of a list, or a member whose value is the decision. */
export type Entry = { line: string } | { list: string[]; item: unknown } | { member: string[]; decision: Decision };

export interface NamedPermission extends Permission {
  /** The rule as its agent spells it. */
  name: string;
}

export interface StatedPermission extends NamedPermission {
  entry: Entry;
  isIgnore?: boolean;
  /** This marks a rule that its agent enforces only in part, or not at all. */
  force?: 'partial' | 'none';
}

export interface Spelling<T = Entry> {
  entries: T[];
  /** How this is weaker than the original rule, worded to follow "It is copied, but". */
  loss?: string;
  /** True when it matches more than the rule did. */
  isBroader?: boolean;
}

/** A file of rules. An ignore file is one too, whose rules deny reading. */
export interface PermissionFile {
  path: string;
  isIgnoreFile?: boolean;
  /** True when the last rule that matches decides. Otherwise the strictest does. */
  lastWins?: boolean;
  /** What the user should know of an allow rule there. */
  allowNote?: string;
  /** What a new file starts with. */
  seed?: Json;
  /** The agent loads the file only if this list names it. A new list needs `others` too. */
  listedIn?: { path: string; key: string[]; others: string[] };
  read(content: { text(): string; data(): Json }): StatedPermission[];
  /** Undefined when the file cannot express the rule. */
  write?(rule: StatedPermission): Spelling | undefined;
}

export const isPath = ({ kind }: Permission): boolean => kind === 'read' || kind === 'edit';

export const isOutsideProject = (pattern: string): boolean => /^(?:~?\/|\.\.\/|\w:[\\/]|\$HOME\b)/.test(pattern);

export const isStricter = (a: Permission, b: Permission): boolean =>
  DECISIONS.indexOf(a.decision) < DECISIONS.indexOf(b.decision);

const headOf = (pattern: string): string => pattern.replace(/ \*$|\/?[*?].*/s, '');
const tailOf = (pattern: string): string => pattern.replace(/^.*[*?]\/?/s, '');

/** Tracks all positions at once, since a regular expression could backtrack badly on a repository's pattern. */
function matches(glob: string, text: string): boolean {
  let places = [0];
  for (const token of glob.match(/\*\*\/|\*\*|./gs) ?? []) {
    const reached = new Set(places);
    const next: number[] = [];
    for (let end = places[0] ?? text.length + 1; end <= text.length; end++) {
      const last = text[end - 1];
      const fits = {
        '**': true,
        '**/': reached.has(end) || last === '/',
        '*': reached.has(end) || (next.at(-1) === end - 1 && last !== '/'),
      }[token];
      if (fits ?? (reached.has(end - 1) && token === last)) next.push(end);
    }
    places = next;
  }
  return places.includes(text.length);
}

/** True when `wide` matches all that `narrow` does, whatever they decide. */
export function includes(wide: Permission, narrow: Permission): boolean {
  if (wide.kind !== narrow.kind) return false;
  if (wide.pattern === '*' || wide.pattern === narrow.pattern) return true;
  if (wide.kind === 'other' || !narrow.pattern.startsWith(headOf(wide.pattern))) return false;
  if (!isPath(wide)) {
    const forms = [wide.pattern, wide.pattern.replace(/ \*$/, '')];
    return forms.some((form) => matches(form.replace(/\*+/g, '**'), narrow.pattern));
  }
  if (isOutsideProject(wide.pattern) !== isOutsideProject(narrow.pattern)) return false;
  const deep = narrow.pattern.replaceAll('**', '*/*/*');
  return matches(wide.pattern, deep) || matches(`${wide.pattern}/**`, deep);
}

/** True when something may match both. */
export function overlaps(a: Permission, b: Permission): boolean {
  if (includes(a, b) || includes(b, a)) return true;
  if (a.kind !== b.kind || a.kind === 'other' || ![a, b].every(({ pattern }) => pattern.includes('*'))) return false;
  const [headA, headB, tailA, tailB] = [headOf(a.pattern), headOf(b.pattern), tailOf(a.pattern), tailOf(b.pattern)];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

/** Converts a command pattern for an agent that matches only by prefix. */
export function asPrefix(pattern: string): Spelling<string> | undefined {
  const [, words, end] = /^([^*]+?)( \*|\*)?$/.exec(pattern) ?? [];
  if (!words) return undefined;
  const loss = end === '*' ? 'it matches only whole words there, and not longer ones that start the same' : undefined;
  return { entries: [words], loss, isBroader: !end };
}

export function mapSpelling<A, B>(spelling: Spelling<A> | undefined, change: (entry: A) => B): Spelling<B> | undefined {
  return spelling && { ...spelling, entries: spelling.entries.map(change) };
}
