import { applyEdits, modify, parse } from 'jsonc-parser';
import { ensureStore, type Project, projectPath, storePath } from '../project/index.ts';
import {
  FORMAT_VERSION,
  KEEP_SETTINGS_FILE,
  readJsonSettings,
  readMachineSettings,
  readSettings,
  readTeamFile,
} from '../settings/index.ts';
import { dig, isObject, memoize, newlineOf, UserError } from '../util/index.ts';
import { applyPlan, type Plan, planText } from './plan.ts';
import {
  type JsonSchema,
  jsonSchemaOf,
  MACHINE_FILE,
  planSchemaFiles,
  type SettingsFile,
  schemaPathOf,
  TEAM_FILE,
} from './settings-schema.ts';

export interface Setting {
  key: string;
  /** Null when it has no default and is not set. */
  value: unknown;
  /** The file that the setting belongs in. */
  path: string;
  isSet: boolean;
  description?: string;
}

const FILES = [TEAM_FILE, MACHINE_FILE];
const NOT_SETTINGS = ['$schema', 'format', '__proto__'];

/** A dot before a digit belongs to a name, as in `prices.gpt-5.5.input`. */
const partsOf = (key: string): string[] => key.split(/\.(?!\d)/);

function childOf(schema: JsonSchema | undefined, key: string): JsonSchema | undefined {
  if (!key || NOT_SETTINGS.includes(key)) return undefined;
  const { properties = {}, additionalProperties } = schema ?? {};
  if (Object.hasOwn(properties, key)) return properties[key];
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

const KEEP_FILE: SettingsFile = { ...MACHINE_FILE, name: KEEP_SETTINGS_FILE };

const fileForKey = (file: SettingsFile, keys: string[]): SettingsFile => (keys[0] === 'keep' ? KEEP_FILE : file);

function newFileText(file: SettingsFile): string {
  if (file === KEEP_FILE) return '{}\n';
  const format = file === TEAM_FILE ? FORMAT_VERSION : undefined;
  return `${JSON.stringify({ $schema: `./${schemaPathOf(file)}`, format }, null, 2)}\n`;
}

function withValue(text: string, keys: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const eol = newlineOf(text);
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol };
  // A wrong value on the path, such as a number where a group belongs, is replaced.
  const blocked = keys.findIndex((_, depth) => depth > 0 && !isObject(dig(parse(text), ...keys.slice(0, depth)) ?? {}));
  if (blocked > 0) return withValue(withValue(text, keys.slice(0, blocked), {}), keys, value);
  return applyEdits(text, modify(text, keys, value, { formattingOptions }));
}

/** Creates `config.json` if it is missing, and sets these keys in it. Comments and other keys stay. */
export function planTeamSettingsFile(project: Project, values: Record<string, unknown> = {}): Plan {
  return planSettingsFile(project, TEAM_FILE, values);
}

function planSettingsFile(project: Project, file: SettingsFile, values: Record<string, unknown>): Plan {
  const path = storePath(project, file.name);
  // `modify` would edit broken JSON without complaint.
  readJsonSettings(project.host, path);
  return planText(project, path, (saved) =>
    Object.entries(values).reduce(
      (text, [key, value]) => withValue(text, partsOf(key), value),
      saved?.trim() ? saved : newFileText(file),
    ),
  );
}

/** Every setting of both files, with the value that is in force. */
export function listSettings(project: Project): Setting[] {
  const inForce = [readSettings(project.host, project.store), readMachineSettings(project)];
  return FILES.flatMap((file, index) => {
    const read = memoize((path: string) => readJsonSettings(project.host, path));
    const visit = (schema: JsonSchema | undefined, keys: string[]): Setting[] => {
      const value = dig(inForce[index], ...keys);
      const names = Object.keys(schema?.properties ?? (isObject(value) ? value : {}));
      if (!schema) return [];
      if (names.length > 0) return names.flatMap((name) => visit(childOf(schema, name), [...keys, name]));
      const path = storePath(project, fileForKey(file, keys).name);
      const [key, isSet] = [keys.join('.'), dig(read(path), ...keys) !== undefined];
      return [{ key, value: value ?? null, path: projectPath(project, path), isSet, description: schema.description }];
    };
    return visit(jsonSchemaOf(file), []);
  });
}

function locateSetting(key: string): { file: SettingsFile; schema: JsonSchema } | undefined {
  return FILES.flatMap((file) => {
    const schema = partsOf(key).reduce(childOf, jsonSchemaOf(file));
    return schema ? { file, schema } : [];
  })[0];
}

export const isSettingKey = (key: string): boolean => locateSetting(key) !== undefined;

/** One setting's value, or a group's as an object. */
export function getSetting(project: Project, key: string): unknown {
  const read =
    locateSetting(key)?.file === MACHINE_FILE
      ? readMachineSettings(project)
      : readSettings(project.host, project.store);
  return dig(read, ...partsOf(key)) ?? null;
}

/** What was typed, as the setting's type. A list may be given with commas. */
function typedValue(text: string, { type }: JsonSchema): unknown {
  if (type === 'string') return text;
  if (type === 'boolean' && /^(?:true|false|on|off|yes|no)$/i.test(text)) return /^(?:true|on|yes)$/i.test(text);
  if (type === 'array' && !text.startsWith('[')) return text.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || []);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Sets a key in its settings file, or without `text` removes it. Invalid values of other keys are ignored. */
export function changeSetting(project: Project, key: string, text?: string): Pick<Setting, 'key' | 'value' | 'path'> {
  const home = locateSetting(key);
  if (!home) throw new UserError(`There is no setting "${key}".`, 'Run "mixai config list" for the keys.');
  // This throws for a store of a newer format, which even this command must leave alone.
  readTeamFile(project.host, project.store);
  const value = text === undefined ? undefined : typedValue(text, home.schema);
  const keys = partsOf(key);
  const file = fileForKey(home.file, keys);
  const path = storePath(project, file.name);
  const result = { key, value: value ?? null, path: projectPath(project, path) };
  if (text === undefined && dig(readJsonSettings(project.host, path), ...keys) === undefined) return result;
  const alone = keys.reduceRight((inner, name) => ({ [name]: inner }), value);
  const [issue] = file.schema.safeParse(alone).error?.issues ?? [];
  if (issue && text !== undefined)
    throw new UserError(`${key} cannot be ${text}: ${issue.message}.`, 'Nothing was changed.');
  applyPlan(project, planSettingsFile(project, file, { [key]: value }));
  ensureStore(project);
  applyPlan(project, planSchemaFiles(project));
  return result;
}
