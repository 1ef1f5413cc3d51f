import { dirname, join } from 'node:path';
import { type Host, isInside, readText, realPath } from '../../util/index.ts';
import { hasForeignHooks, readSettings } from '../foreign-hooks.ts';
import type { HeadlessRun } from '../headless.ts';
import { cannotBeHeld, systemFolder } from '../read-only.ts';
import { asObject, readObject } from '../reading/json.ts';
import { geminiHome } from './home.ts';

const NAMES_A_PROGRAM = /"(?:hooks|hooksConfig|discoveryCommand)"/;

/** The administrator's files: the settings that outrank the user's, and the defaults beneath them. */
export function systemFiles(host: Host): [settings: string, defaults: string] {
  const { GEMINI_CLI_SYSTEM_SETTINGS_PATH: systemPath, GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaultsPath } = host.env;
  const folders = { linux: '/etc/gemini-cli', darwin: '/Library/Application Support/GeminiCli', win32: 'gemini-cli' };
  const system = systemPath || join(systemFolder(host, folders), 'settings.json');
  return [system, defaultsPath || join(dirname(system), 'system-defaults.json')];
}

/** Only the administrator's settings outrank the user's, and Gemini CLI takes those from no file that mixai can write. */
export function requireNoPrograms(host: Host): void {
  const [system, defaults] = systemFiles(host);
  const user = join(geminiHome(host), 'settings.json');
  const switchIn = (path: string): unknown => asObject(readSettings(path).hooksConfig).enabled;
  // An administrator's `false` does not count, since Gemini CLI skips such a file if others can write it.
  const areHooksOff = switchIn(user) === false && switchIn(system) !== true;
  for (const path of [system, user, defaults]) {
    const settings = readSettings(path);
    const hasHooks = !areHooksOff && hasForeignHooks(settings);
    if (!hasHooks && !asObject(settings.tools).discoveryCommand) continue;
    const programs = `the ${hasHooks ? 'hooks' : 'tool discovery command'} in ${path}`;
    throw cannotBeHeld('Gemini CLI', programs, 'Use another agent, turn that off there, or pass --write.');
  }
}

/**
 * Leaves a project's settings out of a read-only run if they name a program, since no flag turns hooks off. Gemini CLI
 * loads them only if the folder is trusted when it starts, which is before `--skip-trust` takes effect.
 * That flag still loads the project's `.env`, so it is never used on a folder that the user has not trusted.
 */
export function withoutProjectPrograms(host: Host, cwd: string): Pick<HeadlessRun, 'args' | 'env'> {
  const settings = realPath(join(cwd, '.gemini/settings.json'));
  const mayRunPrograms = !isInside(cwd, settings) || NAMES_A_PROGRAM.test(readText(settings) ?? '');
  return mayRunPrograms && isTrusted(host, cwd)
    ? { args: ['--skip-trust'], env: { GEMINI_CLI_TRUST_WORKSPACE: 'false' } }
    : { args: [] };
}

/** In doubt this returns false, which leaves the decision to Gemini CLI. */
function isTrusted(host: Host, cwd: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: trusted, GEMINI_RESTRICTED_MODE: restricted } = host.env;
  if (restricted === 'true') return false;
  if (trusted) return trusted === 'true';
  const levels = Object.entries(readObject(join(geminiHome(host), 'trustedFolders.json')) ?? {})
    .filter(([folder, level]) => isInside(level === 'TRUST_PARENT' ? dirname(folder) : folder, cwd))
    .map(([, level]) => level);
  return levels.length > 0 && levels.every((level) => level === 'TRUST_FOLDER' || level === 'TRUST_PARENT');
}
