export type Pairs = [name: string, range: string][];

/** What a command can ask a manifest for, other than a script. */
export type Part =
  'package' | 'binary' | 'example' | 'test' | 'bench' | 'feature' | 'extra' | 'group' | 'service' | 'preset' | 'target';

/** What a manifest declares. */
export interface Declarations {
  name?: string;
  version?: string;
  parts: Partial<Record<Part, string[]>>;
  /** Each script, target or recipe with its body. A `%` in a name stands for any text. */
  scripts: Map<string, string>;
  /** True when it may have scripts that cannot be seen here: included from outside, or named by a variable. */
  hasHiddenScripts: boolean;
  dependencies: Pairs;
  toolchains: Pairs;
}

export type Declared = Partial<Declarations>;

export const entriesOf = (value: unknown): [string, unknown][] =>
  value && typeof value === 'object' ? Object.entries(value) : [];

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const valuesOf = (value: unknown): unknown[] => entriesOf(value).map(([, item]) => item);

export const keysOf = (value: unknown): string[] => entriesOf(value).map(([key]) => key);

/** The first group of each match. */
export const capturesIn = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] ?? '');

/** The first two groups of each match. */
export const pairsIn = (text: string, pattern: RegExp): Pairs =>
  [...text.matchAll(pattern)].map(([, name = '', range = '']) => [name, range]);

/** Each version that the pattern captures, as one of this tool. */
export const versionsOf = (tool: string, text: string, pattern: RegExp, operator = ''): Pairs =>
  capturesIn(text, pattern).map((version) => [tool, operator + version]);

/** A table of scripts, each a command, a list of them or a table. */
export const scriptsIn = (table: unknown): Map<string, string> =>
  new Map(entriesOf(table).map(([name, body]) => [name, textOf(body) || JSON.stringify(body)]));
