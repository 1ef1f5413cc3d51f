import { join } from 'node:path';
import { listFolder, readText, resolveInside } from '../../util/index.ts';

/** A file of the project, unless it is a link that leads out. */
export function readInProject(cwd: string, name: string): string | undefined {
  const path = resolveInside(cwd, join(cwd, name));
  return path && readText(path);
}

/** The paths of the files in a folder of the project, unless it is a link that leads out. */
export function filesInProject(root: string, folder: string, extension: string): string[] {
  const path = resolveInside(root, join(root, folder));
  const names = (path ? listFolder(path) : []).filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  return names
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => `${folder}/${name}`);
}
