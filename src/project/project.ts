import { dirname } from 'node:path';
import type { Repository } from '../git/index.ts';
import type { Settings } from '../settings/index.ts';
import { type Host, isInside, realPath, relativePath } from '../util/index.ts';

export const STORE_FOLDER = '.mixai';

export interface Project {
  host: Host;
  /** A real path: links are resolved. */
  root: string;
  /** The real path of `.mixai/`, or of this project's folder under `MIXAI_DIR`. It may not exist yet. */
  store: string;
  /** The real path of what the store calls `local/`: state that is this machine's alone. It may not exist yet. */
  privateFolder: string;
  repository?: Repository;
  settings: Settings;
}

/** A path as answers show it: relative to the project root, with `/`. */
export function projectPath(project: Project, path: string): string {
  return relativePath(project.root, path);
}

/** False for the folders where a program starts outside any project: the home folder or above, or a system folder. */
export function isProjectFolder({ root, host, repository }: Project): boolean {
  const home = realPath(host.home);
  if (dirname(root) === root || root === home || (!repository && isInside(root, home))) return false;
  const programFolders = ['SystemRoot', 'ProgramFiles', 'LOCALAPPDATA'].flatMap((name) => host.env[name] || []);
  const isTemporary = host.env.TEMP !== undefined && isInside(host.env.TEMP, root);
  return repository !== undefined || isTemporary || !programFolders.some((folder) => isInside(folder, root));
}
