import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { appFolder } from '../reading/places.ts';

const BUILDS = ['Code', 'Code - Insiders', 'VSCodium'];

export function userFolders(host: Host): string[] {
  const portable = host.env.VSCODE_PORTABLE ? [join(host.env.VSCODE_PORTABLE, 'user-data')] : [];
  return [...portable, ...BUILDS.map((build) => appFolder(host, build))].map((folder) => join(folder, 'User'));
}

export function locations(host: Host): string[] {
  return userFolders(host).map((folder) => join(folder, 'workspaceStorage'));
}
