// A database serves every project and both major versions. It has credentials too, in tables that are never queried.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Host, readDatabase, type SqlQuery, unique } from '../../util/index.ts';
import { newestFirst } from '../reading/newest.ts';
import { pathsIn, xdgDataFolder } from '../reading/places.ts';
import type { Variant } from './variant.ts';

/** The most recently written database comes first. OpenCode follows the XDG layout on macOS and Windows too. */
export function locations({ id, prefix }: Variant, host: Host): string[] {
  const [folder, chosen] = [xdgDataFolder(host, id), host.env[`${prefix}_DB`]];
  // A build of another channel, such as Nix's, has a database of its own.
  const databaseOrLog = new RegExp(`^${id}(?:-[\\w.-]+)?\\.db(?:-wal)?$`);
  const files = pathsIn(folder, databaseOrLog);
  if (chosen || files.length === 0) return [resolve(folder, chosen || `${id}.db`)];
  return unique(newestFirst(files).map((path) => path.replace(/-wal$/, '')));
}

export const storeInUse = (variant: Variant, host: Host): string => locations(variant, host)[0] ?? '';

/** Reads one database, if it exists. */
export async function readStore<T>(path: string, read: (query: SqlQuery) => T[]): Promise<T[]> {
  return existsSync(path) ? readDatabase(path, read) : [];
}
