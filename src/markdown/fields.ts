import { parseDate } from './dates.ts';

export type FrontMatter = Record<string, unknown>;

/** The result is the same for `last_updated`, `lastUpdated` and `Last updated`. */
export const keyLetters = (key: string): string => key.toLowerCase().replace(/[ _-]/g, '');

function fieldValue(data: FrontMatter, key: string): unknown {
  if (key in data || !/[_-]/.test(key)) return data[key];
  return Object.entries(data).find(([written]) => keyLetters(written) === keyLetters(key))?.[1];
}

/** A front matter value as text; undefined when it is missing, empty or not a scalar. */
export function textField(data: FrontMatter, key: string): string | undefined {
  const value = fieldValue(data, key);
  return typeof value === 'string' && !/^(?:null|~|\s*)$/.test(value) ? value.trim() : undefined;
}

/** A front matter list. People also write a single value, or several with commas. */
export function listField(data: FrontMatter, key: string): string[] {
  const value = fieldValue(data, key);
  const items: unknown[] = Array.isArray(value) ? value : (textField(data, key)?.split(',') ?? []);
  return items.flatMap((item) => (typeof item === 'string' && item.trim() ? [item.trim()] : []));
}

export function dateField(data: FrontMatter, key: string): Date | undefined {
  const text = textField(data, key);
  return text ? parseDate(text) : undefined;
}
