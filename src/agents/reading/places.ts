import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Host, isInside, listFolder, unlessFailed } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { asObject, asString, stringOf } from './json.ts';

/** Where a desktop app keeps its data. */
export function appFolder({ platform, env, home }: Host, app: string): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', app);
  if (platform === 'win32') return join(env.APPDATA || join(home, 'AppData', 'Roaming'), app);
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), app);
}

export function xdgDataFolder({ env, home }: Host, app: string): string {
  return join(env.XDG_DATA_HOME || join(home, '.local', 'share'), app);
}

/** The paths of a folder's entries, or of those whose names match. */
export function pathsIn(folder: string, names?: RegExp): string[] {
  return listFolder(folder).flatMap(({ name }) => (!names || names.test(name) ? join(folder, name) : []));
}

export function subfoldersOf(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
}

/** The path of a `file:` or remote URI, whether written as text or as the object that VS Code saves. */
export function pathOfUri(host: Host, uri: unknown): string | undefined {
  const { fsPath, path, scheme = 'file' } = asObject(uri);
  const windows = host.platform === 'win32';
  if (scheme === 'file' && typeof fsPath === 'string') return fsPath;
  const text =
    asString(uri) ?? `${stringOf(scheme)}://${asString(path)?.replace(/[%?#\\\t\r\n ]/g, encodeURIComponent) ?? ''}`;
  // A window on WSL or SSH names a folder by the path that it has on that side, where mixai then runs.
  const local = text.replace(/^vscode-remote:\/\/[^/]*/, 'file://');
  return local === 'file://' ? undefined : unlessFailed(() => fileURLToPath(local, { windows }));
}

/** The project's root in the worktree that holds one of these paths. It places a transcript that names no folder. */
export function rootHoldingAny(folders: ProjectFolders, paths: string[]): string | undefined {
  const path = paths.find((candidate) => isAbsolute(candidate) && folders.contains(candidate));
  return path && (folders.roots.find((root) => isInside(root, path)) ?? folders.roots.at(-1));
}
