import { type Commit, currentBranch, gitList, gitRefusal, listCommits } from '../../git/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { isInside, relativePath } from '../../util/index.ts';

export interface UncommittedFile {
  /** Relative to the project root. */
  path: string;
  change: 'new' | 'modified' | 'deleted' | 'conflict';
  isTracked: boolean;
}

export interface GitState {
  branch?: string;
  /** Undefined before the first commit. */
  commit?: Commit;
  /** The list leaves out mixai's own files. */
  uncommitted: UncommittedFile[];
  /** Set when `branch` is not the one that is checked out, so the files in the folder say nothing of its work. */
  isNotCheckedOut?: true;
}

/** Pathspecs for the project's own files: not the store, and not the rest of a monorepo. */
export function projectPathspecs(project: Project): string[] {
  const hasStore = isInside(project.root, project.store);
  return ['.', ...(hasStore ? [`:(exclude,literal)${projectPath(project, project.store)}`] : [])];
}

function changeOf(code: string): UncommittedFile['change'] {
  if (/U|AA|DD/.test(code)) return 'conflict';
  return code.includes('D') ? 'deleted' : /[?A]/.test(code) ? 'new' : 'modified';
}

const commitAt = (project: Project, revision: string): Commit | undefined =>
  listCommits(project, ['-1', revision, '--'])?.[0];

/** The state of the checkout, or else of the `branch` that is named. Undefined outside a repository, or when git cannot be run. */
export function readGitState(project: Project, branch?: string): GitState | undefined {
  if (!project.repository) return undefined;
  if (branch && branch !== currentBranch(project))
    return { branch, commit: commitAt(project, `refs/heads/${branch}`), uncommitted: [], isNotCheckedOut: true };
  const status = ['status', '--porcelain=v1', '-z', '--untracked-files=all', '--no-renames'];
  const entries = gitList(project, [...status, '--', ...projectPathspecs(project)]);
  if (!entries) {
    project.host.warn(`There is no git state. ${gitRefusal(project)?.message ?? 'Check that "git status" works.'}`);
    return undefined;
  }
  const prefix = relativePath(project.repository.root, project.root);
  return {
    branch: currentBranch(project),
    commit: commitAt(project, 'HEAD'),
    uncommitted: entries
      .map((entry) => ({
        path: entry.slice(3 + (prefix ? prefix.length + 1 : 0)),
        change: changeOf(entry.slice(0, 2)),
        isTracked: !entry.startsWith('??'),
      }))
      // A path that ends in a slash is a repository or worktree of its own.
      .filter(({ path }) => !path.endsWith('/')),
  };
}

/** The last commit that changed more than memory. Committing a checkpoint is nothing new to hand over. */
export function lastCodeCommit(project: Project): string | undefined {
  return listCommits(project, ['-1', '--', ...projectPathspecs(project)])?.[0]?.id;
}
