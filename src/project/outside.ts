import { basename, join } from 'node:path';
import { currentBranch, findRepository, worktreeRoots } from '../git/index.ts';
import { isInside, realPath, relativePath, resolveInside, stateFolder } from '../util/index.ts';
import { type Project, STORE_FOLDER } from './project.ts';

// Memory that is kept outside the project has a path under `local/` too, so that nothing takes it for shared.
/** The user's own records, which hold in every project. */
export const PERSONAL = 'local/personal';
/** Each other worktree's store is a folder of this one, named after its branch. */
export const WORKTREES = 'local/worktrees';

export const personalFolder = ({ host }: Project): string => realPath(join(stateFolder(host), 'personal'));

export interface OtherWorktree {
  /** The worktree's branch or, on a detached HEAD, the name of its folder. */
  branch: string;
  /** This project as it is in that worktree. */
  project: Project;
}

/** The repository's other checkouts. With `MIXAI_DIR` they all have one store. */
export function otherWorktrees(project: Project): OtherWorktree[] {
  const { repository: own } = project;
  if (!own) return [];
  return worktreeRoots(own)
    .slice(1)
    .flatMap((top) => {
      const repository = findRepository(top);
      if (repository?.root !== top || repository.commonDir !== own.commonDir) return [];
      const root = resolveInside(top, relativePath(own.root, project.root));
      const store = root && (project.host.env.MIXAI_DIR ? project.store : resolveInside(root, STORE_FOLDER));
      if (!root || !store) return [];
      const there = { ...project, root, store, repository };
      return { branch: currentBranch(there) ?? basename(top), project: there };
    });
}

/** No branch has a colon in its name, and this folder is never on disk. */
export const worktreeFolderOf = (branch: string): string => `${WORKTREES}/${branch.replaceAll('/', ':')}`;

/** The branch of the other worktree that a path of the store is in, if it is in one. */
export function branchOfFile(file: string): string | undefined {
  return file.startsWith(`${WORKTREES}/`) ? file.split('/')[2]?.replaceAll(':', '/') : undefined;
}

export const isPersonal = (file: string): boolean => file === PERSONAL || file.startsWith(`${PERSONAL}/`);

/** Where a path of the store really is, if that is outside the project. */
export function outsidePath(project: Project, file: string): string | undefined {
  if (isPersonal(file)) return personalFolder(project) + file.slice(PERSONAL.length);
  const branch = branchOfFile(file);
  const other = branch && otherWorktrees(project).find((one) => one.branch === branch);
  return other ? other.project.store + file.slice(worktreeFolderOf(branch).length) : undefined;
}

/** The store's path for a personal file. */
export function personalFileOf(project: Project, real: string): string | undefined {
  const folder = personalFolder(project);
  return isInside(folder, real) ? `${PERSONAL}/${relativePath(folder, real)}` : undefined;
}
