import { existsSync } from 'node:fs';
import { errorMessage, type Host, readDatabase, type SqlQuery } from '../../util/index.ts';
import { type Json, parseObject } from './json.ts';

export function hasTable(query: SqlQuery, name: string): boolean {
  return query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", [name]).length > 0;
}

/** A column of JSON, stored as text or as bytes. */
export function objectInColumn(value: unknown): Json | undefined {
  if (value instanceof Uint8Array) return parseObject(Buffer.from(value).toString());
  return typeof value === 'string' ? parseObject(value) : undefined;
}

/** Reads one database of several, if it exists. If that fails, it warns, and the others are still read. */
export async function tryDatabase<T>(host: Host, path: string, read: (query: SqlQuery) => T): Promise<T | undefined> {
  if (!existsSync(path)) return undefined;
  try {
    return await readDatabase(path, read);
  } catch (error) {
    host.warn(errorMessage(error));
    return undefined;
  }
}
