// What the agents share in deciding whether a read-only run can be promised.
import { join } from 'node:path';
import { findExecutable, type Host, readText, UserError } from '../util/index.ts';
import { hasForeignHooks, readSettings } from './foreign-hooks.ts';
import type { HeadlessRequest } from './headless.ts';
import { asObject } from './reading/json.ts';

export function cannotBeHeld(agent: string, programs: string, next = 'Use another agent, or pass --write.'): UserError {
  return new UserError(`${agent} cannot be held to read-only here: no flag keeps it from running ${programs}.`, next);
}

/** False also when the output has no version. */
export function isAtLeast(versionOutput: string, least: string): boolean {
  return (/\d+\.\d+\.\d+/.exec(versionOutput)?.[0] ?? '').localeCompare(least, 'en', { numeric: true }) >= 0;
}

/** The administrator's folder on this system. That of Windows is within ProgramData, or the folder that is named. */
export function systemFolder(
  { platform, env }: Host,
  folders: { linux: string; darwin?: string; win32: string; within?: 'Program Files' },
): string {
  const { linux, darwin = linux, win32, within = 'ProgramData' } = folders;
  if (platform === 'win32') return join(env[within.replace(' ', '')] || `C:\\${within}`, win32);
  return platform === 'darwin' ? darwin : linux;
}

/** Where an administrator can give an agent settings that outrank every flag. */
export interface ManagedSettings {
  files: string[];
  /** Files of an unpublished format, in which the agent keeps what an organisation sets on the vendor's server. */
  copies?: string[];
  /** Its domain among the managed preferences of macOS. */
  domain?: string;
  registryKeys?: string[];
}

/** A managed plugin can have hooks, and a helper computes settings that no file shows. */
const JSON_KEYS = /hooks|enabledPlugins|policyHelper/;
const TOML_KEYS = /^[^#\n]*?(?:(?:\b|_)hooks\s*(?:[.\]]|=\s*(?:true|\{))|\bplugins\s*=\s*true|\bnotify\s*=)/m;

function namesPrograms(path: string): boolean {
  if (path.endsWith('.toml')) return TOML_KEYS.test(readText(path) ?? '');
  const settings = readSettings(path);
  const hasPlugins = Object.values(asObject(settings.enabledPlugins)).some(Boolean);
  return hasForeignHooks(settings) || hasPlugins || Boolean(settings.policyHelper ?? settings.policyHelpers);
}

/** For what mixai cannot parse, the name of such a setting is enough. Codex's preferences hold TOML in base64. */
function mentionsPrograms(text: string): boolean {
  const encoded = text.match(/[A-Za-z0-9+/]{24,}/g) ?? [];
  // In a binary file, the bytes that give its length can run into the base64.
  const decoded = encoded.flatMap((run) => [0, 1, 2, 3].map((skip) => String(Buffer.from(run.slice(skip), 'base64'))));
  return JSON_KEYS.test(text) || [text.replaceAll('\\n', '\n'), ...decoded].some((toml) => TOML_KEYS.test(toml));
}

export async function requireNoManagedHooks(
  { host, ask }: HeadlessRequest,
  agent: string,
  { files, copies = [], domain, registryKeys = [] }: ManagedSettings,
): Promise<void> {
  const preferences = host.platform === 'darwin' && domain ? ['', host.env.USER ?? ''] : [];
  const lists = preferences.map((user) => join('/Library/Managed Preferences', user, `${domain}.plist`));
  let found = files.find(namesPrograms) ?? [...copies, ...lists].find((path) => mentionsPrograms(readText(path) ?? ''));
  const reg = host.platform === 'win32' && findExecutable(host, 'reg');
  for (const key of registryKeys)
    if (reg && !found && mentionsPrograms((await ask(['query', key, '/s'], reg)).output)) found = key;
  if (found) throw cannotBeHeld(agent, `your administrator's hooks or plugins in ${found}`);
}
