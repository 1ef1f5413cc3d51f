import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findRepository, runGit } from '../git/index.ts';
import { confine, type Host, isObject, relativePath, unique } from '../util/index.ts';
import { DEFAULTS } from './defaults.ts';
import type { MachineSettings } from './machine.ts';
import { readJsonSettings, validateSettings } from './read.ts';

export const MACHINE_SETTINGS_FILE = 'gateway.config.json';

/** The `keep` settings decide what is deleted from private state, so they live with it: one file for all worktrees. */
export const KEEP_SETTINGS_FILE = `local/${MACHINE_SETTINGS_FILE}`;

/** The part of a `Project` that says where this machine's settings are. */
interface SettingsFolders {
  host: Host;
  store: string;
  privateFolder: string;
}

export function readMachineSettings(project: SettingsFolders): MachineSettings {
  const settings = readWorktreeSettings(project);
  const path = join(project.privateFolder, MACHINE_SETTINGS_FILE);
  const { keep } = readJsonSettings(project.host, path);
  if (!isObject(keep)) return settings;
  const merged = validateSettings(project.host, path, 'machine', { keep: { ...settings.keep, ...keep } });
  return { ...settings, keep: merged.keep };
}

/** A settings file that git tracks could name someone else's programs, so it is ignored. */
function readWorktreeSettings(project: SettingsFolders): MachineSettings {
  const { host, store } = project;
  const path = confine(store, MACHINE_SETTINGS_FILE);
  if (!existsSync(path)) return DEFAULTS.machine;
  // A committed link could lead to a file that mixai itself has filled with a repository's text.
  const named = join(store, MACHINE_SETTINGS_FILE);
  if (unique([named, path]).some((file) => mayBeTracked(project, file))) {
    const name = relativePath(host.cwd, named);
    host.warn(`${name} is tracked by git, so its commands and addresses are ignored. Run: git rm --cached ${name}`);
    return DEFAULTS.machine;
  }
  return validateSettings(host, path, 'machine', readJsonSettings(host, path));
}

/** True when git tracks `path` or anything under it, in any letter case, or cannot be asked. */
export function mayBeTracked({ host }: { host: Host }, path: string): boolean {
  // This asks the nearest repository, which is the submodule's when the store is a submodule.
  const repository = findRepository(dirname(path));
  if (!repository) return false;
  const pathspec = `:(icase,literal)${relativePath(repository.root, path)}`;
  const { status, stdout } = runGit({ host, root: repository.root }, ['ls-files', '--', pathspec]);
  return status !== 0 || stdout.length > 0;
}
