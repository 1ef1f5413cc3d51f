import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore from 'ignore';
import { type Repository, runGit } from '../git/index.ts';
import { mayBeTracked } from '../settings/index.ts';
import {
  ancestors,
  appendLines,
  asUserError,
  hasTooManyWildcards,
  isInside,
  OWNER_ONLY,
  readText,
  relativePath,
  replaceFile,
} from '../util/index.ts';
import type { Project } from './project.ts';
import { ensureStore, inStoreFolder } from './store.ts';

/** Adds the file to `.git/info/exclude`, which no stash, clean or checkout removes. Returns false when it cannot. */
function exclude({ root, commonDir }: Repository, path: string): boolean {
  const file = join(commonDir, 'info/exclude');
  const rule = `/${relativePath(root, path).replace(/[\\*?[]/g, '\\$&')}`;
  try {
    if (!readText(file)?.split('\n').includes(rule)) appendLines(file, `${rule}\n`);
    return true;
  } catch (error) {
    if (!asUserError(error)) throw error;
    return false;
  }
}

/** A `!` rule above the store outranks `info/exclude`, and applies once a stash removes the store's ignore file. */
function isUnignored({ root }: Repository, store: string, path: string): boolean {
  const folders = [...ancestors(dirname(store))].filter((folder) => isInside(root, folder));
  return folders.some((folder) => {
    const rules = readText(join(folder, '.gitignore'))?.split('\n') ?? [];
    if (!rules.some((rule) => rule.startsWith('!'))) return false;
    const matcher = ignore().add(rules.filter((rule) => !hasTooManyWildcards(rule)));
    return matcher.test(relativePath(folder, path)).unignored;
  });
}

function staysIgnored(project: Project, repository: Repository, path: string): boolean {
  if (!exclude(repository, path) || isUnignored(repository, project.store, path)) return false;
  // Git reports no tracked file as ignored.
  return runGit(project, ['check-ignore', '--quiet', '--', `./${relativePath(project.root, path)}`]).status === 0;
}

/** Puts private text in the store's folder, where an agent can read it. False, and no file, if git could stage it. */
export function writeIgnoredCopy(project: Project, name: string, text: string): boolean {
  const { repository } = project;
  const path = inStoreFolder(project, name);
  if (!repository || !isInside(repository.root, path)) ensureStore(project);
  else if (!staysIgnored(project, repository, path)) {
    if (!mayBeTracked(project, path)) rmSync(path, { force: true });
    return false;
  }
  replaceFile(path, text, OWNER_ONLY);
  return true;
}
