import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository, isSubmodule, worktreeRoots } from '../git/index.ts';
import { ancestors, isInside, memoize, realPath, relativePath, unlessFailed } from '../util/index.ts';
import { type Project, STORE_FOLDER } from './project.ts';

/** The folders whose conversations belong to a project. */
export interface ProjectFolders {
  /** The project's root in each worktree, as real paths. */
  roots: string[];
  contains(cwd: string): boolean;
  /** Set when a conversation is looked for in every folder: whether this id may be the one. */
  wants?(id: string): boolean;
  /** True for a transcript that the caller has read as it is now. A listing may then leave it out, unopened. */
  skips?(path: string): boolean;
}

/** A transcript can name a path that this user may not look at. */
export function realPathOrSame(path: string): string {
  return unlessFailed(() => realPath(path)) ?? path;
}

/** The project's root in each worktree, the innermost first. */
function rootsOf({ root, repository }: Project): string[] {
  if (!repository) return [root];
  const subfolder = relativePath(repository.root, root);
  return worktreeRoots(repository)
    .map((checkout) => join(checkout, subfolder))
    .sort((a, b) => b.length - a.length);
}

/** The root of the project in the worktree that holds `cwd`, or undefined when `cwd` belongs to another project. */
function rootHolding(roots: string[], cwd: string): string | undefined {
  const folder = roots.some((root) => isInside(root, cwd)) || !existsSync(cwd) ? cwd : realPathOrSame(cwd);
  const root = roots.find((candidate) => isInside(candidate, folder));
  if (!root) return undefined;
  for (const between of ancestors(folder)) {
    if (isInside(between, root)) break;
    // A folder with a store is a project of its own, and so is any other repository but a submodule.
    if (existsSync(join(between, STORE_FOLDER))) return undefined;
    if (existsSync(join(between, '.git')) && findRepository(between)?.root === between && !isSubmodule(between))
      return undefined;
  }
  return root;
}

export function projectFolders(project: Project): ProjectFolders {
  const roots = rootsOf(project);
  return { roots, contains: memoize((cwd: string) => rootHolding(roots, cwd) !== undefined) };
}

/** The project as it is in the worktree where a conversation ran: that is where its files and branch are. */
export function workplaceOf(project: Project, cwd: string): Project {
  const root = rootHolding(rootsOf(project), cwd);
  if (!root || root === project.root || !existsSync(root)) return project;
  const store = isInside(project.root, project.store) ? join(root, STORE_FOLDER) : project.store;
  return { ...project, root, store, repository: findRepository(root) };
}
