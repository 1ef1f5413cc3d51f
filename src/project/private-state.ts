import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import {
  ancestors,
  errorCode,
  isInside,
  OWNER_ONLY_FOLDER,
  relativePath,
  shortHash,
  temporaryPathBeside,
} from '../util/index.ts';
import { personalFileOf } from './outside.ts';
import type { Project } from './project.ts';

/** In the store's own paths, private state is called `local/`, wherever it really is. */
export const LOCAL = 'local';

/** This folder of the store holds ignored copies of private files, for an agent that cannot leave its worktree. */
export const COPIES = `${LOCAL}/copies`;

/** These describe the files of one worktree, so they are kept with it and removed with it. */
const PER_WORKTREE = /^(?:cache|edits|compacting\.json|hooks\/arrival\.jsonl)(?:\/|$)/;

/**
 * Where a project keeps what git must never stage: in the git folder that all worktrees share.
 * Without git, or when `MIXAI_DIR` has taken the store out of the checkout, it is the store's `local/`.
 */
export function findPrivateFolder({ root, store, repository }: Pick<Project, 'root' | 'store' | 'repository'>): string {
  if (!repository || !isInside(repository.root, store)) return join(store, LOCAL);
  const folder = join(repository.commonDir, 'mixai');
  const subfolder = relativePath(repository.root, root);
  return subfolder ? join(folder, 'projects', `${basename(root)}-${shortHash(subfolder, 8)}`) : folder;
}

/** `.mixai/local/`. A command that cannot write to the git folder, as in Codex's sandbox, saves here for the time being. */
export const fallbackFolder = ({ store }: Project): string => join(store, LOCAL);

export const isInGitFolder = (project: Project): boolean => project.privateFolder !== fallbackFolder(project);

/** Git's name for this worktree; undefined in the main checkout. */
export function worktreeName({ repository }: Project): string | undefined {
  return repository && repository.gitDir !== repository.commonDir ? basename(repository.gitDir) : undefined;
}

function worktreeFolder(project: Project): string {
  const { repository, privateFolder } = project;
  if (!repository || !isInGitFolder(project)) return privateFolder;
  return join(repository.gitDir, relative(repository.commonDir, privateFolder));
}

/** The folder that holds this path of private state. */
export function privateFolderFor(project: Project, path: string): string {
  return PER_WORKTREE.test(path) ? worktreeFolder(project) : project.privateFolder;
}

/** The path in the store's own terms, such as `local/notes/a.md`. Undefined for a file that is not the store's. */
export function storeFileOf(project: Project, real: string): string | undefined {
  const folder = [worktreeFolder(project), project.privateFolder].find((one) => isInside(one, real));
  if (folder) return [LOCAL, relativePath(folder, real)].filter(Boolean).join('/');
  return isInside(project.store, real) ? relativePath(project.store, real) : personalFileOf(project, real);
}

export const isLocal = (file: string): boolean => file === LOCAL || file.startsWith(`${LOCAL}/`);

export const isPrivatePath = (project: Project, real: string): boolean => isLocal(storeFileOf(project, real) ?? '');

/** Records, for each private folder where a write was tried, whether it worked. */
const triedWrites = new Map<string, boolean>();

const isRefusal = (error: unknown): boolean => ['EROFS', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '');

/** True when this process may not write to the git folder. It changes nothing on disk. */
export function isGitFolderReadOnly(project: Project): boolean {
  if (!isInGitFolder(project)) return false;
  const worked = triedWrites.get(project.privateFolder);
  if (worked !== undefined) return !worked;
  try {
    accessSync([...ancestors(project.privateFolder)].find(existsSync) ?? project.privateFolder, constants.W_OK);
    return false;
  } catch (error) {
    return isRefusal(error);
  }
}

/** Lets a project with no memory keep caches, where git's folder can take them. */
export function startCaches(project: Project): void {
  try {
    if (isInGitFolder(project)) mkdirSync(project.privateFolder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  } catch {
    // A cache failure must never fail the command.
  }
}

/** Makes the private folder, and tests that it is writable. Some sandboxes refuse only the write itself. */
export function tryGitFolder({ privateFolder }: Project): boolean {
  try {
    mkdirSync(privateFolder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    if (triedWrites.get(privateFolder)) return true;
    const probe = temporaryPathBeside(join(privateFolder, 'probe'));
    writeFileSync(probe, '');
    rmSync(probe, { force: true });
    triedWrites.set(privateFolder, true);
    return true;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    triedWrites.set(privateFolder, false);
    return false;
  }
}
