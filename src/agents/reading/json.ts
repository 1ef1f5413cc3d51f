import { isObject, readText, unlessFailed } from '../../util/index.ts';

/** Transcripts are other programs' private formats, so every field is read as if it might be anything. */
export type Json = Record<string, unknown>;

const NOTHING: Json = Object.freeze({});

export function asObject(value: unknown): Json {
  return isObject(value) ? value : NOTHING;
}

export function asObjects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A word or a number as text, and anything else as none. `String` throws on an object with a `toString` member. */
export function stringOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value);
}

/** Looks up a key that an agent chose. Only own keys count, since it may be `constructor`. */
export function lookUp<T>(table: Record<string, T>, key: unknown): T | undefined {
  return typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** A value as JSON, for people to read. */
export function jsonOf(value: unknown): string {
  return unlessFailed(() => JSON.stringify(value ?? null)) ?? '[nested too deeply]';
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

export function parseObject(text: string): Json | undefined {
  const value: unknown = unlessFailed(() => JSON.parse(text));
  return isObject(value) ? value : undefined;
}

/** The object in a JSON file; undefined when the file is missing or holds none. */
export const readObject = (path: string): Json | undefined => parseObject(readText(path) ?? '');

/** Content that is either a string or a list of parts with `text`. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .map((part) => part.text)
    .filter((text) => typeof text === 'string')
    .join('\n');
}

export function fromEpochSeconds(value: unknown): Date | undefined {
  const date = new Date((asNumber(value) ?? Number.NaN) * 1000);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

/** The argument that says most about a tool call. */
export function describeInput(input: Json): string {
  const informative = input.file_path ?? input.path ?? input.pattern ?? input.url ?? input.query ?? input.description;
  return asString(informative) ?? jsonOf(input);
}

/** A time written as epoch milliseconds or as ISO text. */
export function asDate(value: unknown): Date | undefined {
  const date = new Date(asNumber(value) ?? asString(value) ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? undefined : date;
}
