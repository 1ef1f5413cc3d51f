import { existsSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { readText, resolveInside } from '../util/index.ts';
import { asObject, type Json } from './reading/json.ts';
import { pathsIn } from './reading/places.ts';
import { callsOnlyMixai } from './registration.ts';

const COMMAND_FIELDS = ['command', 'bash', 'powershell', 'windows'];
/** Any other field, such as `env` or `url`, could make even mixai's call do something else. */
const HARMLESS_FIELDS = ['type', 'name', 'description', 'matcher', 'timeout', 'timeoutSec'];

function isForeign(item: unknown): boolean {
  return Object.entries(asObject(item)).some(([field, value]) => {
    if (field === 'hooks') return [value].flat().some(isForeign);
    return COMMAND_FIELDS.includes(field) ? !callsOnlyMixai(String(value)) : !HARMLESS_FIELDS.includes(field);
  });
}

/** Whether a file of settings or hooks has any hook but mixai's, which write only under `local/`. */
export function hasForeignHooks({ hooks }: Json): boolean {
  return Object.values(asObject(hooks)).flat().some(isForeign);
}

export function readSettings(path: string): Json {
  return asObject(parse(readText(path) ?? ''));
}

export function jsonFilesIn(folder: string): string[] {
  return pathsIn(folder, /\.json$/i);
}

/** A link out of the project is not followed, so what it leads to could be anything. */
export function leavesProject(root: string, path: string): boolean {
  return existsSync(path) && !resolveInside(root, path);
}
