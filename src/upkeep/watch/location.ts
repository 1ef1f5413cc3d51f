import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { git, type Repository } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { isInside, realPath, UserError } from '../../util/index.ts';

const HOOK = 'post-commit';

export interface HookLocation {
  /** The file to edit. Its folder is a real path; it may itself be a link. */
  path: string;
  /** `tree` may be committed, `git` is this clone's own, and `global` runs for every repository of this user. */
  place: 'tree' | 'git' | 'global';
  /** True when Husky passes the file to `sh`, so that it needs no `#!` line and no execute bit. */
  isRunByManager: boolean;
}

export function requireRepository({ repository }: Project): Repository {
  if (repository) return repository;
  throw new UserError(
    'A post-commit check needs a git repository.',
    'Run "git init", or use "mixai watch --interval".',
  );
}

/** Where a command must go for git to run it after a commit. */
export function locateHook(project: Project): HookLocation {
  const { root, commonDir } = requireRepository(project);
  const top = { host: project.host, root };
  const answer = git(top, ['rev-parse', '--git-path', 'hooks']);
  if (!answer) throw new UserError('Git did not say where its hooks are.', 'Check that "git status" works here.');
  if (/^(?:\/dev\/null|nul)$/i.test(answer))
    throw new UserError(`Git's hooks are turned off: core.hooksPath is ${answer}.`, 'Unset it first.');
  const folder = realPath(resolve(root, answer));
  // Husky 9 generates `_` and ignores it. Each script there runs its namesake in the folder above.
  const isRunByManager = basename(folder) === '_' && existsSync(join(folder, 'h'));
  const path = join(isRunByManager ? dirname(folder) : folder, HOOK);
  if (isInside(realPath(commonDir), path)) return { path, place: 'git', isRunByManager };
  if (isInside(root, path)) return { path, place: 'tree', isRunByManager };
  const isOwnSetting = /^(?:local|worktree)\s/.test(git(top, ['config', '--show-scope', 'core.hooksPath']) ?? '');
  // A relative path is the repository's, and a link in it could lead anywhere.
  if (isInside(root, resolve(root, answer)) && !isInside(commonDir, resolve(root, answer)))
    throw new UserError(`${answer} is a link that leaves the repository.`, 'Replace it with a real folder.');
  return { path, place: isOwnSetting ? 'git' : 'global', isRunByManager };
}
