// A database serves every project and both major versions. It has credentials too, in tables that are never queried.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Host, listFolder, readDatabase, type SqlQuery, unique } from '../../util/index.ts';
import { tryDatabase } from '../reading/database.ts';
import { newestFirst } from '../reading/newest.ts';
import { xdgDataFolder } from '../reading/places.ts';
import type { Variant } from './variant.ts';

/** The one that was written last comes first. OpenCode follows the XDG layout on macOS and Windows too. */
export function locations({ id, prefix }: Variant, host: Host): string[] {
  const [folder, chosen] = [xdgDataFolder(host, id), host.env[`${prefix}_DB`]];
  // A build of another channel, such as Nix's, has a database of its own.
  const databaseOrLog = new RegExp(`^${id}(?:-[\\w.-]+)?\\.db(?:-wal)?$`);
  const files = listFolder(folder).flatMap(({ name }) => (databaseOrLog.test(name) ? join(folder, name) : []));
  if (chosen || files.length === 0) return [resolve(folder, chosen || `${id}.db`)];
  return unique(newestFirst(files).map((path) => path.replace(/-wal$/, '')));
}

/** Reads one database, by default that of the build in use. */
export async function readStore<T>(
  variant: Variant,
  host: Host,
  read: (query: SqlQuery) => T[],
  path = locations(variant, host)[0],
): Promise<T[]> {
  return path && existsSync(path) ? readDatabase(path, read) : [];
}

/** Reads every database. A damaged one of another build costs only itself. */
export async function readStores<T>(
  variant: Variant,
  host: Host,
  read: (query: SqlQuery, path: string, isInUse: boolean) => T[],
): Promise<T[]> {
  const [inUse = '', ...others] = locations(variant, host);
  const results = [await readStore(variant, host, (query) => read(query, inUse, true), inUse)];
  for (const path of others) results.push((await tryDatabase(host, path, (query) => read(query, path, false))) ?? []);
  return results.flat();
}
