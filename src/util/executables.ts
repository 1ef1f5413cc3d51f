import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Host } from './host.ts';

/**
 * The absolute path of a program, by name or by absolute path.
 * The working directory and relative PATH entries are never searched: a repository must not choose what runs.
 */
export function findExecutable(host: Host, command: string): string | undefined {
  const windows = host.platform === 'win32';
  const path = host.env.PATH ?? host.env.Path ?? '';
  // Windows allows quotes around an entry.
  const folders = (windows ? path.replaceAll('"', '').split(';') : path.split(delimiter)).filter(isAbsolute);
  const bases = isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command));
  const extensions = windows ? windowsExtensions(host, command) : [''];
  return bases.flatMap((base) => extensions.map((extension) => base + extension)).find(isExecutable);
}

function windowsExtensions(host: Host, command: string): string[] {
  const known = (host.env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  return known.some((extension) => command.toLowerCase().endsWith(extension)) ? [''] : known;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
