/** What a manifest declares. */
export interface Declarations {
  name?: string;
  /** Each script, target or recipe with its body. A `%` in a name stands for any text. */
  scripts: Map<string, string>;
  /** It may have scripts that cannot be seen here: included from outside, or named by a variable. */
  hasHiddenScripts: boolean;
  dependencies: [name: string, range: string][];
  toolchains: [name: string, range: string][];
}

export type Declared = Partial<Declarations>;

export const entriesOf = (value: unknown): [string, unknown][] =>
  value && typeof value === 'object' ? Object.entries(value) : [];

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
