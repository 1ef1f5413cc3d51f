import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mayBeTracked } from '../../settings/index.ts';
import { type Host, isInside, realPath } from '../../util/index.ts';
import { jsonFilesIn } from '../foreign-hooks.ts';
import type { HeadlessRequest, HeadlessRun } from '../headless.ts';
import { type ManagedSettings, systemFolder } from '../read-only.ts';
import { asObject, readObject } from '../reading/json.ts';
import { claudeHome } from './store.ts';

const SETTINGS_FILE = 'settings.json';

/** `disableAllHooks` does not apply to these settings. https://code.claude.com/docs/en/settings */
export function managedSettings(host: Host): ManagedSettings {
  const system = systemFolder(host, {
    linux: '/etc/claude-code',
    darwin: '/Library/Application Support/ClaudeCode',
    win32: 'ClaudeCode',
    within: 'Program Files',
  });
  const fromWindows = host.env.WSL_DISTRO_NAME && '/mnt/c/Program Files/ClaudeCode';
  const files = [system, fromWindows, host.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH].flatMap((folder) =>
    folder ? [join(folder, 'managed-settings.json'), ...jsonFilesIn(join(folder, 'managed-settings.d'))] : [],
  );
  return {
    // The last file is Claude Code's copy of what an organisation sets on the vendor's server.
    files: [...files, join(claudeHome(host), 'remote-settings.json')],
    domain: 'com.anthropic.claudecode',
    registryKeys: ['HKLM', 'HKCU'].map((hive) => `${hive}\\SOFTWARE\\Policies\\ClaudeCode`),
  };
}

/**
 * A permission mode alone yields to allow rules, so the tools that can write are not offered at all. Settings that
 * came with the repository are not loaded: besides hooks they can name helper programs, and `-p` asks for no trust.
 */
export function readOnly({ host, cwd, folder }: HeadlessRequest): Pick<HeadlessRun, 'args' | 'env' | 'files'> {
  const [shared, local] = [join(cwd, '.claude/settings.json'), join(cwd, '.claude/settings.local.json')];
  const hasOwnLocal = realPath(local) === local && existsSync(local) && !mayBeTracked({ host }, local);
  const isOwn = (path: string): boolean => existsSync(path) && isInside(cwd, realPath(path));
  const deny = [shared, local].filter(isOwn).flatMap(restrictionsIn);
  const hasClaudeMd = ['CLAUDE.md', '.claude/CLAUDE.md'].some((name) => existsSync(join(cwd, name)));
  const agentsMd = hasClaudeMd ? [] : [join(cwd, 'AGENTS.md')].filter(isOwn);
  return {
    args: [
      ...['--permission-mode=dontAsk', '--tools=Read,Grep,Glob', '--strict-mcp-config'],
      ...[`--setting-sources=${hasOwnLocal ? 'user,local' : 'user'}`, '--settings', join(folder, SETTINGS_FILE)],
      // Skipping the project's settings also drops its instructions. These flags, and the variable below, restore them.
      ...[`--add-dir=${cwd}`, ...agentsMd.map((path) => `--append-system-prompt-file=${path}`)],
    ],
    env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' },
    files: {
      [SETTINGS_FILE]: JSON.stringify({ disableAllHooks: true, autoMemoryEnabled: false, permissions: { deny } }),
    },
  };
}

/** What the project keeps from the model, such as `Read(./.env)`, still holds. `/path` meant the project's root there. */
function restrictionsIn(path: string): string[] {
  const { deny, ask } = asObject(readObject(path)?.permissions);
  return [deny, ask]
    .flat()
    .flatMap((rule) => (typeof rule === 'string' ? rule.replace(/^(\w+\()\/(?!\/)/, '$1./') : []));
}
