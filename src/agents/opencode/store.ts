// One database serves every project and both major versions. It has credentials too, in tables that are never queried.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Host, readDatabase, type SqlQuery } from '../../util/index.ts';
import { xdgDataFolder } from '../reading/places.ts';

/** OpenCode follows the XDG layout on macOS and Windows too. */
export function databasePath(host: Host): string {
  return resolve(xdgDataFolder(host, 'opencode'), host.env.OPENCODE_DB || 'opencode.db');
}

export function locations(host: Host): string[] {
  return [databasePath(host)];
}

export async function readStore<T>(host: Host, read: (query: SqlQuery) => T[]): Promise<T[]> {
  return existsSync(databasePath(host)) ? readDatabase(databasePath(host), read) : [];
}
