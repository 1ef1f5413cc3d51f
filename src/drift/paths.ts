import { posix } from 'node:path';

// Paths in this room are relative to the project root, with `/`. The root itself is the empty string.

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Like `nameOf`, for a path as a page writes it, where a folder may end in a slash. */
export const lastPart = (path: string): string => nameOf(path.replace(/\/$/, ''));

export const isUnder = (folder: string, path: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

export const leavesProject = (path: string): boolean => path === '..' || path.startsWith('../');

export function joinPath(folder: string, path: string): string {
  const joined = folder ? `${folder}/${path}` : path;
  // Most paths have nothing to normalise, and a check joins thousands.
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(joined)) return joined;
  return posix.join(folder || '.', path).replace(/^\.$|^\.\/$|\/$/, '');
}

export function pathFrom(folder: string, path: string): string {
  // Deep enough for a page in a store outside the project.
  const root = '/_'.repeat(32);
  return posix.relative(posix.join(root, folder), posix.join(root, path));
}

/** `folder` and each folder above it, ending with the root. */
export function foldersUpFrom(folder: string): string[] {
  return folder ? [folder, ...foldersUpFrom(folderOf(folder))] : [''];
}

export const skillFolderOf = ({ path }: { path: string }): string =>
  /^.*?skills\/[^/]+(?=\/)/.exec(path)?.[0] ?? folderOf(path);

/** Other people's code, and projects that exist only to be tested on. */
export const isForeign = (path: string): boolean =>
  /(?:^|\/)(?:node_modules|vendor(?:s|ed)?|(?:third|3rd)[_-]?party|_*fixtures?_*|test-?data|site-packages|\.venv)\//i.test(
    path,
  );
