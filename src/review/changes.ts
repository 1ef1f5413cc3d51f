import { isUnder, nameOf } from '../drift/index.ts';
import {
  COMMIT_FORMAT,
  type Commit,
  type FileChange,
  findSuccessor,
  type History,
  parseChanges,
  RAW_DIFF,
  runGit,
} from '../git/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import type { Place } from '../util/index.ts';
import { groupBy, UserError, unique } from '../util/index.ts';

export interface ChangedFile {
  path: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** The old path of a renamed file. */
  from?: string;
}

export type BranchCommit = Commit & { changes: ChangedFile[] };

// A submodule that points at another commit is part of the work.
const DIFF = [...RAW_DIFF, '--ignore-submodules=dirty'];
const LOCK_FILE =
  /\.lock(?:b|file)?$|[.-]lock\.(?:json|ya?ml|hcl)$|^(?:npm-shrinkwrap\.json|go(?:\.work)?\.sum|Package\.resolved)$/;

/** Git's output. It throws on failure, which must not look like a branch without changes. */
export function gitOutput(project: Place, args: string[]): Buffer {
  const { status, stdout, stderr } = runGit(project, args);
  if (status === 0) return stdout;
  throw new UserError(
    `Git could not compare this branch with its base: ${stderr.trim().split('\n').at(-1)}`,
    'In a partial clone, fetch without --filter first.',
  );
}

/** Gives each change its status. A deleted file and its successor become one rename. */
async function withRenames(history: History, changes: FileChange[]): Promise<ChangedFile[]> {
  const deletions = changes.filter(({ deleted }) => deleted);
  const successors = await Promise.all(deletions.map((deletion) => findSuccessor(history, deletion, changes)));
  const oldPaths = new Map(successors.flatMap((to, index) => (to ? [[to, deletions[index]?.path]] : [])));
  const renamed = new Set(oldPaths.values());
  return changes.flatMap(({ path, before, deleted }): ChangedFile | [] => {
    if (oldPaths.has(path)) return { path, status: 'renamed', from: oldPaths.get(path) };
    return renamed.has(path) ? [] : { path, status: deleted ? 'deleted' : before ? 'modified' : 'added' };
  });
}

/** How the working tree differs from a commit, with the files that git does not track yet. */
export function changesSince(history: History, commit: string): Promise<ChangedFile[]> {
  const diff = ['-c', 'diff.autoRefreshIndex=true', 'diff', ...DIFF, commit, '--'];
  const tracked = parseChanges(gitOutput(history.project, diff));
  const listed = new Set(tracked.map(({ path }) => path));
  // A path that ends in a slash is a repository or worktree of its own.
  const untracked = history.untracked().filter(({ path }) => !path.endsWith('/') && !listed.has(path));
  return withRenames(history, [...tracked, ...untracked]);
}

/** The branch's own commits, oldest first. A merge brings in the work of others, and is left out. */
export function commitsSince(history: History, base: string): Promise<BranchCommit[]> {
  const log = ['log', '--no-merges', '--topo-order', '--reverse', COMMIT_FORMAT, ...DIFF, `${base}..HEAD`, '--'];
  const commits = [...groupBy(parseChanges(gitOutput(history.project, log)), ({ commit }) => commit as Commit)];
  return Promise.all(commits.map(async ([commit, own]) => ({ ...commit, changes: await withRenames(history, own) })));
}

/** Every name that a changed file has had on the branch. */
export function namesOf({ path, from }: ChangedFile, renames: ChangedFile[]): string[] {
  const names = new Set([path, from ?? path]);
  for (const rename of renames.toReversed()) if (rename.from && names.has(rename.path)) names.add(rename.from);
  return [...names];
}

/** Of these paths, those that nobody is expected to account for: memory, and what tools write. */
export function incidentalFiles(project: Project, paths: string[]): Set<string> {
  const store = projectPath(project, project.store);
  const incidental = new Set(paths.filter((path) => isUnder(store, path) || LOCK_FILE.test(nameOf(path))));
  const attributes = ['check-attr', '-z', '--stdin', 'linguist-generated', 'linguist-vendored'];
  const answers = runGit(project, attributes, { input: unique(paths).join('\0') })
    .stdout.toString()
    .split('\0');
  // Each answer is a path, an attribute and its value.
  for (let at = 0; at + 2 < answers.length; at += 3)
    if (/^(?:set|true)$/.test(answers[at + 2] ?? '')) incidental.add(answers[at] ?? '');
  return incidental;
}
