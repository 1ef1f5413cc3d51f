import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { parseDate } from '../../markdown/index.ts';
import {
  asUserError,
  decodeWhole,
  errorMessage,
  isObject,
  MEBIBYTE,
  nestingProblem,
  normalizeNewlines,
  plural,
  readBytes,
  readDatabase,
  UserError,
  unlessFailed,
} from '../../util/index.ts';
import type { Skip } from './importer.ts';

/** An object of another program's JSON, or a row of its database. Any field can be missing or of another type. */
export type Row = Record<string, unknown>;

const MAX_MEBIBYTES = 256;

export function textOf(value: unknown): string {
  return ['string', 'number', 'bigint'].includes(typeof value) ? String(value).trim() : '';
}

/** A database holds lists and objects as JSON text. Anything else comes back as it is. */
export function unpack(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || nestingProblem(value)) return value;
  return unlessFailed(() => JSON.parse(value)) ?? value;
}

export function listOf(value: unknown): string[] {
  return [unpack(value)].flat().map(textOf).filter(Boolean);
}

export function dateOf(value: unknown): Date | undefined {
  return parseDate(textOf(value));
}

/** Undefined when there is no such file. */
export function readSourceText(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_MEBIBYTES * MEBIBYTE)
    throw new UserError(`${path} is larger than ${MAX_MEBIBYTES} MiB.`, 'Import it in parts.');
  const bytes = readBytes(path, { maxMebibytes: MAX_MEBIBYTES });
  return bytes && normalizeNewlines(decodeWhole(path, bytes));
}

/** Reads one file of many. An unreadable file is reported and skipped, so that the import goes on. */
export function readOrSkip(path: string, skip: Skip): string | undefined {
  try {
    return readSourceText(path);
  } catch (error) {
    const problem = asUserError(error)?.message;
    if (!problem) throw error;
    skip(basename(path), problem.replace(path, 'it'));
    return undefined;
  }
}

/** Undefined when the file is missing or empty. */
export function readJson(path: string): unknown {
  const text = readSourceText(path)?.trim();
  const tooDeep = text && nestingProblem(text);
  if (tooDeep) throw new UserError(`${path} cannot be read: ${tooDeep}.`, 'Mend it and try again.');
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new UserError(`${path} is not valid JSON: ${errorMessage(error)}.`, 'Mend it and try again.');
  }
}

/** The objects of a JSON list. Any other item is skipped, and reported under the name `where`. */
export function rowsOf(value: unknown, where: string, skip: Skip): Row[] {
  if (value === undefined || value === null) return [];
  const entries: unknown[] = Array.isArray(value) ? value : [undefined];
  return entries.filter((entry, index): entry is Row => {
    if (!isObject(entry)) skip(`${where}, entry ${index + 1}`, 'not in the expected format');
    return isObject(entry);
  });
}

/** Every row of the wanted tables; a table that the database lacks is absent. Its other tables are reported. */
export async function readTables<T extends string>(
  path: string,
  wanted: readonly T[],
  skip: Skip,
): Promise<Partial<Record<T, Row[]>>> {
  const { tables, others } = await readDatabase(path, (query) => {
    // Only plain tables are read, because a view in someone else's file could compute for ever.
    const names = query("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0").map(({ name }) =>
      textOf(name),
    );
    const from = (name: string): string => `FROM "${name.replaceAll('"', '""')}"`;
    const present = wanted.filter((name) => names.includes(name));
    const unread = names.filter((name) => !wanted.includes(name as T) && !BOOKKEEPING.test(name));
    return {
      tables: Object.fromEntries(present.map((name) => [name, query(`SELECT * ${from(name)}`)])),
      others: unread.map((name) => ({ name, rows: Number(query(`SELECT count(*) AS n ${from(name)}`)[0]?.n) })),
    };
  });
  for (const { name, rows } of others) {
    if (rows > 0) skip(`${name} (${plural(rows, 'row')})`, 'a table that mixai has no place for');
  }
  return tables as Partial<Record<T, Row[]>>;
}

const BOOKKEEPING = /^(?:sqlite_|meta$|schema_migrations$)|_fts_/;

const TYPES_BY_KIND = new Map([
  ['episodic', 'what-changed'],
  ['procedural', 'how-it-works'],
]);

/** The record type for one of the three textbook kinds of memory. */
export function typeOfKind(kind: unknown): string {
  return TYPES_BY_KIND.get(textOf(kind)) ?? 'discovery';
}
