import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { createFile, type Host, listFolder, readText, shortHash, stateFolder, unlessRefused } from '../util/index.ts';
import type { Project } from './project.ts';

/** Each project has one small file here, holding its root, so that no two processes write the same list. */
const listFolderOf = (host: Host): string => join(stateFolder(host), 'projects');

/** Notes a project, so that it can be found from anywhere. A read-only home must not cost an answer. */
export function rememberRoot({ host, root }: Project): void {
  const file = join(listFolderOf(host), shortHash(root, 16));
  if (!existsSync(file)) unlessRefused(() => createFile(file, `${root}\n`));
}

/** The roots that were noted. Some may be gone. */
export function knownRoots(host: Host): string[] {
  const folder = listFolderOf(host);
  return (unlessRefused(() => listFolder(folder)) ?? [])
    .map(({ name }) => unlessRefused(() => readText(join(folder, name)))?.replace(/\n$/, '') ?? '')
    .filter(isAbsolute);
}
