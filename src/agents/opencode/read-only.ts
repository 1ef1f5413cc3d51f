import { join } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';
import { readSettings } from '../foreign-hooks.ts';
import type { HeadlessRequest } from '../headless.ts';
import { cannotBeHeld, isAtLeast, systemFolder } from '../read-only.ts';
import { asObject, asObjects, type Json, stringOf } from '../reading/json.ts';
import { inlineConfig, majorOf, namesPlugins, projectPlugin, userMcpServers } from './config.ts';
import { OPENCODE } from './variant.ts';

export const READER = 'mixai-read-only';
// An agent's own rules outrank the user's. These only deny, so that a file which the user forbids stays forbidden.
// The reading tools (read, grep, glob, list) have four letters; those of MCP servers and plugins have more.
const READER_RULES = { '?????*': 'deny', edit: 'deny', bash: 'deny', task: 'deny' };

/** Version 2 checks this policy before it loads a plugin. The first release that did so is not known. */
const NO_PLUGINS = { action: 'plugin.use', resource: '*', effect: 'deny' };
const OBEYS_POLICY = '2.2.5';
const SYSTEM_FOLDERS = { linux: '/etc/opencode', darwin: '/Library/Application Support/opencode', win32: 'opencode' };

const configsIn = (folder: string): string[] =>
  ['opencode.jsonc', 'opencode.json', 'config.json'].map((name) => join(folder, name));

const filledFolder = (parents: string[], names: string[]): string | undefined =>
  parents.flatMap((parent) => names.map((name) => join(parent, name))).find((path) => listFolder(path).length > 0);

/** The user's and the administrator's policies outrank ours. `integration.use` is an older name for plugins too. */
const allowsPlugins = ({ policies, experimental }: Json): boolean =>
  asObjects(policies ?? asObject(experimental).policies).some(
    ({ action, effect }) => effect === 'allow' && /^(?:plugin|integration)\./.test(stringOf(action)),
  );

/** The programs that OpenCode would still run, and where they are configured. */
function remainingPrograms(host: Host, cwd: string, version: string): string | undefined {
  const { env, home } = host;
  const system = systemFolder(host, SYSTEM_FOLDERS);
  const servers = configsIn(system).find((path) => Object.keys(asObject(readSettings(path).mcp)).length > 0);
  if (servers) return `your administrator's MCP servers in ${servers}`;
  const user = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
  const isOld = majorOf(version) === 1;
  const folders = [system, user, env.OPENCODE_CONFIG_DIR || [], isOld ? join(home, '.opencode') : []].flat();
  const files = [...folders.flatMap(configsIn), env.OPENCODE_CONFIG || []].flat();
  if (isAtLeast(version, OBEYS_POLICY) && !files.map(readSettings).some(allowsPlugins)) return undefined;
  // Version 1 loads plugins even with `--pure`, and its custom tools are modules too.
  const found =
    (isOld ? (projectPlugin(cwd) ?? filledFolder(folders, ['tool', 'tools'])) : undefined) ??
    filledFolder(folders, ['plugin', 'plugins']) ??
    files.find((path) => namesPlugins(readSettings(path)));
  return found && `the plugins in ${found}`;
}

/** OpenCode starts a project's plugins and MCP servers without asking, so its configuration is left out. */
export function readOnlyEnvironment({ host, cwd }: HeadlessRequest, version: string): NodeJS.ProcessEnv {
  const programs = remainingPrograms(host, cwd, version);
  if (programs) throw cannotBeHeld(`OpenCode ${majorOf(version)}`, programs);
  const { plugin: _plugin, plugins: _plugins, ...config } = inlineConfig(OPENCODE, host);
  if (isAtLeast(version, OBEYS_POLICY)) config.policies = [...asObjects(config.policies), NO_PLUGINS];
  const agent = { ...asObject(config.agent), [READER]: { mode: 'primary', permission: READER_RULES } };
  const mcp = Object.fromEntries(
    userMcpServers(host).map((name) => [name, { type: 'local', command: ['false'], enabled: false }]),
  );
  // AGENTS.md counts as part of the project's configuration.
  const instructions = [config.instructions ?? [], join(cwd, 'AGENTS.md')].flat();
  return {
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent, mcp, instructions }),
  };
}
