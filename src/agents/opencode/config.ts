import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import {
  ancestors,
  type Host,
  nestingProblem,
  readText,
  realPath,
  renderTemplate,
  resolveInside,
} from '../../util/index.ts';
import { asObject, asString, type Json } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { pathsIn } from '../reading/places.ts';
import { pluginCode } from '../registration.ts';
import { pluginOf } from './registration.ts';
import { OPENCODE, type Variant } from './variant.ts';

const configFiles = ({ folders, configNames }: Variant): string[] =>
  [...folders, '.'].flatMap((folder) => configNames.map((name) => join(folder, name)));

/** OpenCode's two major versions share a command name, and little else. */
export function majorOf(versionOutput: string | undefined): number | undefined {
  const major = /(?<!\d)(\d+)\.\d+\.\d+/.exec(versionOutput ?? '')?.[1];
  return major === undefined ? undefined : Number(major);
}

/** Reads the version from the manifest of an npm install, because asking the program can take seconds. */
export function packagedVersion(program: string): string | undefined {
  const root = /^.*[\\/]node_modules[\\/](?:opencode-ai|@opencode[\\/]cli)(?=[\\/]bin[\\/])/.exec(
    realPath(program),
  )?.[0];
  return root && asString(readConfig(join(root, 'package.json')).version);
}

export function inlineConfig({ prefix }: Variant, { env }: Host): Json {
  return parseSettings(env[`${prefix}_CONFIG_CONTENT`]);
}

export const namesPlugins = ({ plugin, plugins }: Json): boolean => [plugin ?? [], plugins ?? []].flat().length > 0;

function readConfig(file: string | undefined): Json {
  return parseSettings(file && readText(file));
}

/** The plugin is known by its text, since a repository can give any file that name. */
function isOurPlugin(path: string): boolean {
  const { template, values } = pluginOf(OPENCODE);
  return lstatSync(path).isFile() && pluginCode(readText(path) ?? '') === pluginCode(renderTemplate(template, values));
}

/** A file that is nested too deeply for mixai to read may name a plugin. */
function mayNamePlugins(path: string): boolean {
  const text = readText(path) ?? '';
  return nestingProblem(text) !== undefined || namesPlugins(parseSettings(text));
}

/** A file or folder by which the repository gives OpenCode a plugin. A link out of it counts, as it is not followed. */
export function projectPlugin(cwd: string): string | undefined {
  for (const folder of ancestors(cwd)) {
    const pluginFolders = ['plugin', 'plugins'].map((name) => join(folder, '.opencode', name));
    const configs = configFiles(OPENCODE).map((name) => join(folder, name));
    const found =
      pluginFolders.find((path) => !pathsIn(path).every(isOurPlugin)) ??
      configs.find((path) => existsSync(path) && (!resolveInside(folder, path) || mayNamePlugins(path)));
    if (found || existsSync(join(folder, '.git'))) return found;
  }
  return undefined;
}

/** The user's configurations, highest precedence first. */
function userConfigs({ id, prefix, configNames }: Variant, { env, home }: Host): Json[] {
  const folders = [env[`${prefix}_CONFIG_DIR`], join(env.XDG_CONFIG_HOME || join(home, '.config'), id)];
  const files = folders.flatMap((folder) =>
    folder ? [...configNames, 'config.json'].map((name) => join(folder, name)) : [],
  );
  return [env[`${prefix}_CONFIG`], ...files].map(readConfig);
}

/** Version 2 may list the servers one level down. */
export function userMcpServers(host: Host): string[] {
  return [inlineConfig(OPENCODE, host), ...userConfigs(OPENCODE, host)].flatMap(({ mcp }) =>
    Object.entries({ ...asObject(mcp), ...asObject(asObject(mcp).servers) }).flatMap(([name, server]) =>
      typeof asObject(server).type === 'string' ? [name] : [],
    ),
  );
}

/** The configurations that OpenCode would use in this folder, highest precedence first. */
export function configsOf(variant: Variant, host: Host, cwd: string): Json[] {
  const projectConfigs = configFiles(variant).map((name) => readConfig(resolveInside(cwd, name)));
  return [inlineConfig(variant, host), ...projectConfigs, ...userConfigs(variant, host)];
}

/** `provider/model`, from the setting that OpenCode would go by in this folder. */
export function configuredModel(host: Host, cwd: string): string | undefined {
  const models = configsOf(OPENCODE, host, cwd).map(({ model }) => asString(model));
  // OpenCode would expand `{env:NAME}`.
  return models.find((model) => model?.includes('/') && !model.includes('{'));
}
