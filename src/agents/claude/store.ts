import { join } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';

const MAX_FOLDER_NAME = 200;

export function claudeHome(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR || join(host.home, '.claude');
}

export function projectsFolder(host: Host): string {
  return join(claudeHome(host), 'projects');
}

export function locations(host: Host): string[] {
  return [projectsFolder(host)];
}

/**
 * How the folder of a launch directory, and of those below it, begins. Names are lossy,
 * and past 200 characters they are cut and end in a hash, so a match must be confirmed by `cwd`.
 */
export function folderPrefix(directory: string): string {
  return directory.replace(/[^A-Za-z0-9]/g, '-').slice(0, MAX_FOLDER_NAME);
}

/** The whole name of a launch directory's folder. */
export function folderName(directory: string): string {
  if (directory.length <= MAX_FOLDER_NAME) return folderPrefix(directory);
  const hash = directory.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) | 0, 0);
  return `${folderPrefix(directory)}-${Math.abs(hash).toString(36)}`;
}

export function transcriptsIn(folder: string): string[] {
  return listFolder(folder)
    .filter((entry) => entry.name.endsWith('.jsonl') && !entry.isDirectory())
    .map(({ name }) => join(folder, name));
}
