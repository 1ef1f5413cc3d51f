import { confine, type Host, isObject, nestingProblem, readText, relativePath, UserError } from '../util/index.ts';
import { DEFAULTS } from './defaults.ts';
import { FORMAT_VERSION } from './format.ts';
import type { Settings } from './team.ts';
import { parseLooseJson, validate } from './validate.ts';

export const SETTINGS_FILE = 'config.json';
const MAX_MEBIBYTES = 1;
const UNTOUCHED = 'mixai has not changed the file.';

/** A newer release has written the store. Nothing in it may be read as today's layout, and nothing written. */
export class NewerFormatError extends UserError {}

export function readSettings(host: Host, store: string): Settings {
  const { path, value } = readTeamFile(host, store);
  return validateSettings(host, path, 'team', value);
}

/** `config.json` as it is written. Throws `NewerFormatError`. */
export function readTeamFile(host: Host, store: string): { path: string; value: Record<string, unknown> } {
  const path = confine(store, SETTINGS_FILE);
  const value = readJsonSettings(host, path);
  if (typeof value.format !== 'number' || value.format <= FORMAT_VERSION) return { path, value };
  throw new NewerFormatError(
    `${relativePath(host.cwd, path)} says this memory has format ${value.format}; this mixai reads format ${FORMAT_VERSION}.`,
    'Update mixai.',
  );
}

/** A settings file's object, empty when there is no file. Comments and trailing commas are accepted. */
export function readJsonSettings(host: Host, path: string): Record<string, unknown> {
  const text = readText(path, { maxMebibytes: MAX_MEBIBYTES });
  if (!text?.trim()) return {};
  const name = relativePath(host.cwd, path);
  const tooDeep = nestingProblem(text);
  if (tooDeep) throw new UserError(`${name} cannot be read: ${tooDeep}.`, `Remove that value; ${UNTOUCHED}`);
  const { value, problem } = parseJson(text);
  const conflict = problem ? text.split('\n').findIndex((line) => line.startsWith('<<<<<<<')) : -1;
  if (conflict >= 0)
    throw new UserError(`${name} has a merge conflict at line ${conflict + 1}.`, `Resolve it; ${UNTOUCHED}`);
  if (problem) throw new UserError(`${name} is not valid JSON: ${problem}.`, `Mend that line; ${UNTOUCHED}`);
  if (isObject(value)) return value;
  throw new UserError(`${name} must hold a JSON object.`, `Write it as {"key": value}; ${UNTOUCHED}`);
}

/** A wrong value is an error. An unknown key is only a warning: a teammate's newer mixai may have written it. */
export function validateSettings<Kind extends keyof typeof DEFAULTS>(
  host: Host,
  path: string,
  kind: Kind,
  value: Record<string, unknown>,
): (typeof DEFAULTS)[Kind] {
  const setsNothing = Object.entries(value).every(
    ([key, entry]) => key === '$schema' || (key === 'format' && entry === FORMAT_VERSION),
  );
  if (setsNothing) return DEFAULTS[kind];
  const name = relativePath(host.cwd, path);
  const { settings, problem, unknownKeys } = validate(kind, value);
  if (problem) throw new UserError(`${name}: ${problem}.`, `Correct or remove that key; ${UNTOUCHED}`);
  for (const key of unknownKeys) host.warn(`${name}: ignoring the unknown setting "${key}".`);
  return settings as (typeof DEFAULTS)[Kind];
}

function parseJson(text: string): { value: unknown; problem?: string } {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return parseLooseJson(text);
  }
}
