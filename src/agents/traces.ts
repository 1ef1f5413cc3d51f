import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../util/index.ts';
import type { Agent } from './agent.ts';
import { appFolder, xdgDataFolder } from './reading/places.ts';

/** False only for an agent that has surely left nothing on this machine. A search then need not load its reader. */
export function mayHaveRun(host: Host, { traces }: Agent): boolean {
  if (!traces) return true;
  const { variables, home = [], apps = [] } = traces;
  const folders = [
    ...home.map((name) => join(host.home, name)),
    ...apps.flatMap((name) => [appFolder(host, name), xdgDataFolder(host, name)]),
  ];
  return folders.some(existsSync) || Object.keys(host.env).some((name) => variables?.test(name));
}
