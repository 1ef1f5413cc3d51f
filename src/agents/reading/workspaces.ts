import { dirname, join, resolve } from 'node:path';
import { type Host, readText } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { asObjects, asString, parseObject } from './json.ts';
import { pathOfUri, pathsIn } from './places.ts';
import { skipIfUnreadable } from './skipped.ts';

export interface Workspace {
  /** Where the editor keeps this workspace's state. */
  storage: string;
  /** The project's folder that it has open. */
  cwd: string;
  /** The folder or multi-root file as the editor names it, with the machine that it is on. */
  uri: string;
}

/** The workspaces in which VS Code, or an editor built on it, has opened the project. */
export async function projectWorkspaces(host: Host, userFolder: string, folders: ProjectFolders): Promise<Workspace[]> {
  const workspaces: Workspace[] = [];
  for (const storage of pathsIn(join(userFolder, 'workspaceStorage'))) {
    const { folder, workspace } = parseObject(readOrWarn(host, join(storage, 'workspace.json'))) ?? {};
    const opened = folder ? [pathOfUri(host, folder)] : await foldersOfWorkspaceFile(host, pathOfUri(host, workspace));
    const cwd = opened.find((path) => path && folders.contains(path));
    if (cwd) workspaces.push({ storage, cwd, uri: asString(folder ?? workspace) ?? '' });
  }
  return workspaces;
}

function readOrWarn(host: Host, path: string): string {
  return skipIfUnreadable(host, path, () => readText(path)) ?? '';
}

async function foldersOfWorkspaceFile(host: Host, file: string | undefined): Promise<(string | undefined)[]> {
  if (!file) return [];
  const { parseSettings } = await import('./jsonc.ts');
  return asObjects(parseSettings(readOrWarn(host, file)).folders).map(({ path, uri }) => {
    const relative = asString(path);
    return relative === undefined ? pathOfUri(host, uri) : resolve(dirname(file), relative);
  });
}
