import { join } from 'node:path';
import { type Host, unique } from '../../util/index.ts';
import { appFolder } from '../reading/places.ts';

const BUILDS = ['Code', 'Code - Insiders', 'VSCodium'];

export function userFolders(host: Host): string[] {
  const portable = host.env.VSCODE_PORTABLE ? [join(host.env.VSCODE_PORTABLE, 'user-data')] : [];
  return [...portable, ...BUILDS.map((build) => appFolder(host, build))].map((folder) => join(folder, 'User'));
}

/** From WSL, the folders of the editor on Windows. WSL adds Windows' PATH, which tells whose profile that is. */
export function windowsUserFolders({ env }: Host): string[] {
  const paths = env.WSL_DISTRO_NAME ? [env.APPDATA ?? '', ...(env.PATH ?? '').split(':')] : [];
  const appData = unique(paths.flatMap((path) => /^\/.*\/AppData(?=\/)/.exec(path)?.[0] ?? []));
  return appData.flatMap((folder) => BUILDS.map((build) => join(folder, 'Roaming', build, 'User')));
}

/** Where the remote side of a window on SSH, WSL or a container keeps its extensions' state. */
export function serverStorages({ env, home }: Host): string[] {
  const usual = ['.vscode-server', '.vscode-server-insiders', '.vscode-remote'].map((name) => join(home, name));
  return unique([env.VSCODE_AGENT_FOLDER || [], usual].flat()).map((root) => join(root, 'data/User/workspaceStorage'));
}

export function locations(host: Host): string[] {
  const clients = [...userFolders(host), ...windowsUserFolders(host)].map((folder) => join(folder, 'workspaceStorage'));
  return [...clients, ...serverStorages(host).slice(0, 1)];
}
