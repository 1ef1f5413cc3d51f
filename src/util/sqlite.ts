import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { errorMessage, isMissing, UserError } from './errors.ts';
import { readRange } from './files.ts';
import { realPath } from './paths.ts';

export type SqlValue = string | number | bigint | Uint8Array | null;
export type SqlRow = Record<string, SqlValue>;
export type SqlQuery = (sql: string, parameters?: SqlValue[]) => SqlRow[];

/** The part of `node:sqlite` that mixai uses. Node 20's types do not have it. */
export interface BuiltinDatabase {
  exec(sql: string): void;
  prepare(sql: string): {
    all(...parameters: SqlValue[]): SqlRow[];
    get(...parameters: SqlValue[]): SqlRow | undefined;
    run(...parameters: SqlValue[]): unknown;
  };
  close(): void;
}

export interface BuiltinSqlite {
  DatabaseSync: new (path: string, options?: { readOnly?: boolean }) => BuiltinDatabase;
}

/** `node:sqlite`, or undefined on Node 20. */
export function builtinSqlite(): BuiltinSqlite | undefined {
  const { emitWarning } = process;
  // Node 22 calls the module experimental as it loads.
  process.emitWarning = (): void => {};
  try {
    return process.getBuiltinModule('node:sqlite') as BuiltinSqlite | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Queries another program's database, while that program may be writing. All queries see one committed state, and no
 * file beside the database is made or changed. `read` may be called again, so it should change nothing.
 */
export async function readDatabase<T>(path: string, read: (query: SqlQuery) => T): Promise<T> {
  try {
    // The log lies beside the database, not beside a link to it.
    const real = realPath(path);
    const sqlite = builtinSqlite();
    const inPlace = sqlite && tryInPlace(sqlite, real, read);
    return inPlace ? inPlace.result : await readPrivately(real, read);
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (!existsSync(path)) throw new UserError(`The database ${path} does not exist.`, 'Check the path.');
    throw new UserError(
      `Cannot read the database ${path}: ${errorMessage(error)}.`,
      'Check that it is an SQLite file. If a program is writing to it, close that program and try again.',
    );
  }
}

const HEADER_BYTES = 32;
/** This byte of a database's header is 2 when it uses a write-ahead log. */
const JOURNAL_MODE_OFFSET = 18;

function readHeader(path: string): Buffer | undefined {
  try {
    return readRange(path, 0, HEADER_BYTES);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A text that changes when a checkpoint runs or the log starts over. A log that only grew is fine: SQLite ignores its torn end. */
function stampOf(path: string): string {
  const { size, mtimeNs } = statSync(path, { bigint: true });
  return `${size}:${mtimeNs}:${readHeader(`${path}-wal`)?.toString('hex')}`;
}

function queryOn(database: BuiltinDatabase): SqlQuery {
  return (sql, parameters = []) => database.prepare(sql).all(...parameters);
}

/** Undefined when a copy is needed: a writer holds a lock or wrote meanwhile, or the log has no index. */
function tryInPlace<T>(sqlite: BuiltinSqlite, path: string, read: (query: SqlQuery) => T): { result: T } | undefined {
  const before = stampOf(path);
  // Opened in the usual way, an idle database would be left with a new log and its index.
  const isIdle = readHeader(path)?.[JOURNAL_MODE_OFFSET] === 2 && !existsSync(`${path}-wal`);
  let database: BuiltinDatabase | undefined;
  try {
    const address = `${pathToFileURL(path).href}?${isIdle ? 'immutable' : 'readonly_shm'}=1`;
    database = new sqlite.DatabaseSync(address, { readOnly: true });
    database.exec('BEGIN');
    const result = read(queryOn(database));
    return isIdle && stampOf(path) !== before ? undefined : { result };
  } catch (error) {
    if (error instanceof UserError) throw error;
    return undefined;
  } finally {
    database?.close();
  }
}

/** The WebAssembly build cannot share a write-ahead log, so it reads in a private folder. */
async function readPrivately<T>(path: string, read: (query: SqlQuery) => T): Promise<T> {
  // Optimising SQLite's code takes several times longer than the queries do.
  process.getBuiltinModule('node:v8').setFlagsFromString('--liftoff-only');
  const { default: sqlite } = await import('node-sqlite3-wasm');
  const readFile = (file: string, readOnly: boolean): T => {
    const database = new sqlite.Database(file, { readOnly });
    try {
      database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA query_only = ON');
      return read((sql, parameters = []) => database.all(sql, parameters) as SqlRow[]);
    } finally {
      database.close();
    }
  };
  const folder = mkdtempSync(join(tmpdir(), 'mixai-db-'));
  try {
    const linked = tryThroughLink(path, join(folder, 'link.db'), (link) => readFile(link, true));
    if (linked) return linked.result;
    const copy = join(folder, 'copy.db');
    copyWhileUnchanged(path, copy);
    return readFile(copy, false);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Copies only the log, since an agent's database can be gigabytes and hold credentials. Undefined where only a whole
 * copy will do: there is a transaction to undo, a checkpoint ran meanwhile, or this Windows user may not make links.
 */
function tryThroughLink<T>(path: string, link: string, read: (link: string) => T): { result: T } | undefined {
  const before = stampOf(path);
  if (statSync(`${path}-journal`, { throwIfNoEntry: false })?.size) return undefined;
  try {
    symlinkSync(path, link);
    copyIfPresent(`${path}-wal`, `${link}-wal`);
    const result = read(link);
    return stampOf(path) === before ? { result } : undefined;
  } catch (error) {
    if (error instanceof UserError) throw error;
    return undefined;
  }
}

const COPY_ATTEMPTS = 8;
/** The database, its write-ahead log, and the journal that undoes an unfinished transaction. */
const SUFFIXES = ['', '-wal', '-journal'];

function copyIfPresent(source: string, target: string): void {
  rmSync(target, { force: true });
  try {
    copyFileSync(source, target);
    chmodSync(target, 0o600);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

function copyWhileUnchanged(path: string, copy: string): void {
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const before = stampOf(path);
    for (const suffix of SUFFIXES) copyIfPresent(path + suffix, copy + suffix);
    if (stampOf(path) === before) return;
  }
  throw new Error('it keeps changing');
}
