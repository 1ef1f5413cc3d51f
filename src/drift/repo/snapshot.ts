import { lstatSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import {
  type FileStamps,
  fileStamps,
  gitList,
  listSources,
  PLAIN_DIFF,
  readObjects,
  sourceText,
} from '../../git/index.ts';
import { type Project, resolveInProject } from '../../project/index.ts';
import { errorCode, isSymbolicLink, MEBIBYTE, unique } from '../../util/index.ts';
import { folderOf, nameOf } from '../paths.ts';

export interface Unreadable {
  reason: string;
}

/** The project's files, in the working tree or at a commit. */
export interface Snapshot {
  /** The commit that it shows. The working tree has none. */
  commit?: string;
  /** Files that git ignores are left out, so that installing or building changes nothing. */
  files: string[];
  /** Files outside the project that pages may link to, and that can be read. */
  outside?: string[];
  /** Those of the working tree that git does not track yet. It is missing where git could not list them. */
  untracked?: string[];
  /** Links and submodules: git does not know what lies under them. */
  opaque: Set<string>;
  /** Only the working tree has stamps. */
  stampOf?: FileStamps;
  /** The text of each file, with `\n` line endings. */
  read(paths: string[], maxBytes: number): (string | Unreadable)[];
  readBytes(paths: string[], maxBytes: number): (Buffer | Unreadable)[];
}

export const MAX_SOURCE_BYTES = MEBIBYTE;
const OPAQUE_MODE = /^(?:120000|160000)/;
const isInstalled = (path: string): boolean => /(?:^|\/)(?:node_modules|\.venv|__pycache__)\//.test(path);
const tooLarge = (maxBytes: number): Unreadable => ({ reason: `it is larger than ${maxBytes / 1024} KiB` });

const readersOf = (readBytes: Snapshot['readBytes']): Pick<Snapshot, 'read' | 'readBytes'> => ({
  readBytes,
  read: (paths, maxBytes) =>
    readBytes(paths, maxBytes).map((bytes) =>
      Buffer.isBuffer(bytes) ? (sourceText(bytes) ?? { reason: 'it is not text' }) : bytes,
    ),
});

/** Git does not look at a file that is marked assume-unchanged or skip-worktree, so such a file may have changed. */
function unchangedSince(project: Project, commit: string): Set<string> {
  const changed = gitList(project, ['diff-index', '-z', '--name-only', ...PLAIN_DIFF, commit, '--']);
  const tagged = (changed && gitList(project, ['ls-files', '-z', '-v'])) ?? [];
  const same = new Set(tagged.flatMap((entry) => (entry.startsWith('H ') ? entry.slice(2) : [])));
  for (const path of changed ?? []) same.delete(path);
  return same;
}

export function snapshotAt(project: Project, commit: string): Snapshot {
  const ids = new Map<string, string>();
  const opaque = new Set<string>();
  for (const entry of gitList(project, ['ls-tree', '-r', '-z', commit]) ?? []) {
    const tab = entry.indexOf('\t');
    ids.set(entry.slice(tab + 1), entry.slice(0, tab).split(' ')[2] ?? '');
    if (OPAQUE_MODE.test(entry)) opaque.add(entry.slice(tab + 1));
  }
  const same = unchangedSince(project, commit);
  for (const path of opaque) same.delete(path);
  const readDisk = diskReader(project);
  // Checkers read cited files one by one, and each would start git. So what has not changed is read from the disk.
  const readBytes: Snapshot['readBytes'] = (paths, maxBytes) => {
    const onDisk = paths.map((path) => (same.has(path) ? readDisk([path], maxBytes).find(Buffer.isBuffer) : undefined));
    const names = paths.filter((_, index) => !onDisk[index]).map((path) => ids.get(path) ?? `${commit}:./${path}`);
    const inGit = readObjects(project, names).values();
    return onDisk.map((known) => {
      const bytes = known ?? inGit.next().value;
      if (!bytes) return { reason: 'this clone lacks its content' };
      return bytes.length > maxBytes ? tooLarge(maxBytes) : bytes;
    });
  };
  return { commit, files: [...ids.keys()].filter((path) => !isInstalled(path)), opaque, ...readersOf(readBytes) };
}

export async function workingTree(project: Project): Promise<Snapshot> {
  const flags = '-z -t --stage --cached --deleted --others --exclude-standard --exclude=node_modules'.split(' ');
  const entries = project.repository && gitList(project, ['ls-files', ...flags]);
  const opaque = new Set<string>();
  const deleted = new Set<string>();
  const listed = entries?.map((entry) => {
    const isNew = entry.startsWith('?');
    const path = entry.slice(isNew ? 2 : entry.indexOf('\t') + 1).replace(/\/$/, '');
    if (entry.startsWith('R')) deleted.add(path);
    if (isNew ? entry.endsWith('/') || isSymbolicLink(join(project.root, path)) : OPAQUE_MODE.test(entry.slice(2)))
      opaque.add(path);
    return path;
  });
  const files = unique(listed ?? (await listSources(project))).filter(
    (path) => !deleted.has(path) && !isInstalled(path),
  );
  const untracked = entries?.flatMap((entry) => (entry.startsWith('?') ? entry.slice(2) : []));
  return { files, untracked, opaque, stampOf: fileStamps(project), ...readersOf(diskReader(project)) };
}

/** The working tree, with leave to read these files outside the project. */
export function withOutsideFiles(project: Project, snapshot: Snapshot, paths: string[]): Snapshot {
  const readAnywhere = diskReader(project, (path) => path);
  const readBytes: Snapshot['readBytes'] = (wanted, maxBytes) =>
    wanted.flatMap((path) => (paths.includes(path) ? readAnywhere : snapshot.readBytes)([path], maxBytes));
  return { ...snapshot, outside: paths, ...readersOf(readBytes) };
}

function diskReader(
  project: Project,
  confined = (path: string): string | undefined => resolveInProject(project, path),
): Snapshot['readBytes'] {
  const realFolders = new Map<string, string | undefined>();
  const readOne = (path: string, maxBytes: number): Buffer | Unreadable => {
    try {
      const folder = folderOf(path);
      if (!realFolders.has(folder)) realFolders.set(folder, confined(join(project.root, folder)));
      const realFolder = realFolders.get(folder);
      let real = realFolder && realFolder + sep + nameOf(path);
      let stats = real ? lstatSync(real) : undefined;
      if (real && stats?.isSymbolicLink()) {
        real = confined(real);
        stats = real ? statSync(real, { throwIfNoEntry: false }) : undefined;
        if (real && !stats) return { reason: 'it is a link to a file that does not exist' };
      }
      if (!real || !stats) return { reason: 'it is a link that leads outside the project' };
      if (!stats.isFile()) return { reason: 'it is not a file' };
      return stats.size > maxBytes ? tooLarge(maxBytes) : readFileSync(real);
    } catch (error) {
      if (!errorCode(error)) throw error;
      return { reason: `it cannot be opened (${errorCode(error)})` };
    }
  };
  return (paths, maxBytes) => paths.map((path) => readOne(path, maxBytes));
}
