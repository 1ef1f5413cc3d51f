import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Place } from '../util/index.ts';
import { ancestors, listFolder, readText, realPath, relativePath, unique, unlessFailed } from '../util/index.ts';
import { git } from './run.ts';

/** A git checkout, found from its files alone: starting git would cost more than most commands do. */
export interface Repository {
  /** The top of this checkout. */
  root: string;
  gitDir: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
}

/** A place that may be in a repository. A `Project` is one. */
export interface Checkout extends Place {
  repository?: Repository;
}

export function findRepository(folder: string): Repository | undefined {
  for (const root of ancestors(folder)) {
    const gitDir = gitDirOf(root);
    if (!gitDir) continue;
    const common = readText(join(gitDir, 'commondir'))?.trim();
    return { root, gitDir, commonDir: common ? realPath(resolve(gitDir, common)) : gitDir };
  }
  return undefined;
}

function gitDirOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return undefined;
  const pointer = statSync(dotGit).isFile() ? readText(dotGit)?.match(/^gitdir: (.+)/)?.[1] : dotGit;
  const gitDir = pointer && realPath(resolve(folder, pointer));
  return gitDir && existsSync(join(gitDir, 'HEAD')) ? gitDir : undefined;
}

/** The checked-out branch; undefined on a detached HEAD or without git. */
export function currentBranch(place: Checkout): string | undefined {
  if (!place.repository) return undefined;
  const branch = readText(join(place.repository.gitDir, 'HEAD'))?.match(/^ref: refs\/heads\/(.+)/)?.[1];
  // The reftable format keeps a placeholder in HEAD.
  return branch === '.invalid' ? git(place, ['branch', '--show-current']) || undefined : branch;
}

/** Above this size, git searches the packed refs faster than they can be read here. */
const MAX_PACKED_REFS = { maxMebibytes: 1 };

/** A branch's commit in `packed-refs`, where `git gc` moves it. */
function packedBranch(commonDir: string, branch: string): string | undefined {
  const refs = unlessFailed(() => readText(join(commonDir, 'packed-refs'), MAX_PACKED_REFS)) ?? '';
  const end = refs.indexOf(` refs/heads/${branch}\n`);
  return end < 0 ? undefined : refs.slice(refs.lastIndexOf('\n', end) + 1, end);
}

const hasNoBranches = (commonDir: string): boolean =>
  !['packed-refs', 'reftable'].some((name) => existsSync(join(commonDir, name))) &&
  listFolder(join(commonDir, 'refs/heads')).length === 0;

/** The id of the checked-out commit; undefined before the first one, or without git. */
export function headCommit(place: Checkout): string | undefined {
  if (!place.repository) return undefined;
  const { gitDir, commonDir } = place.repository;
  const branch = currentBranch(place);
  const loose = readText(branch ? join(commonDir, 'refs/heads', branch) : join(gitDir, 'HEAD'))?.trim();
  const id = loose ?? (branch && packedBranch(commonDir, branch)) ?? '';
  if (/^[\da-f]{40,64}$/.test(id)) return id;
  return branch && hasNoBranches(commonDir) ? undefined : git(place, ['rev-parse', '--quiet', '--verify', 'HEAD']);
}

/** The top folder of every checkout of this repository, this one first. */
export function worktreeRoots({ root, commonDir }: Repository): string[] {
  const main = basename(commonDir) === '.git' ? [dirname(commonDir)] : [];
  const linked = listFolder(join(commonDir, 'worktrees')).flatMap(({ name }) => {
    const adminDir = join(commonDir, 'worktrees', name);
    const dotGit = readText(join(adminDir, 'gitdir'))?.trim();
    return dotGit ? [realPath(dirname(resolve(adminDir, dotGit)))] : [];
  });
  return unique([root, ...main, ...linked]);
}

/** Whether the checkout at `root` is a submodule of the one around it. */
export function isSubmodule(root: string): boolean {
  const parent = findRepository(dirname(root))?.root;
  if (!parent) return false;
  const paths = (readText(join(parent, '.gitmodules')) ?? '').matchAll(/^[ \t]*path *= *"?(.*?)"?\s*$/gm);
  return [...paths].some(([, path]) => path === relativePath(parent, root));
}
