import { currentBranch, git, gitRefusal, isShallow } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { UserError } from '../util/index.ts';

/** What a branch is compared with. */
export interface Base {
  ref: string;
  /** The merge base, so that what the other branch has gained since is not taken for this one's work. */
  commit: string;
}

const REMOTE_DEFAULTS = ['origin', 'upstream'].map((remote) =>
  ['HEAD', 'main', 'master'].map((name) => `refs/remotes/${remote}/${name}`),
);
const LOCAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'].map((name) => `refs/heads/${name}`);

/** CI checks a pull request out as a detached commit, and gives its branch in the environment. */
export function branchUnderReview(project: Project): string | undefined {
  const { GITHUB_HEAD_REF, CI_MERGE_REQUEST_SOURCE_BRANCH_NAME } = project.host.env;
  return currentBranch(project) || GITHUB_HEAD_REF || CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || undefined;
}

/** The branch that a ref names, without its remote. Undefined for a commit or a tag. */
export function branchNamedBy(project: Project, ref: string): string | undefined {
  const full = git(project, ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', ref]);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(full ?? '')?.[1];
}

function targetInCi({ host: { env } }: Project): string | undefined {
  if (env.GITHUB_BASE_REF) return `origin/${env.GITHUB_BASE_REF}`;
  // GitLab sets the first variable only when it checks out the merged result, and the second is then too old.
  return env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || undefined;
}

function firstKnown(project: Project, refs: string[]): string | undefined {
  for (const ref of refs) {
    const name = git(project, ['rev-parse', '--verify', '--quiet', '--abbrev-ref', ref]);
    if (name) return name;
  }
  return undefined;
}

/** In a fork, one of the two remotes is usually behind. */
function nearest(project: Project, refs: string[]): string | undefined {
  const distance = (ref: string): number => Number(git(project, ['rev-list', '--count', `${ref}..HEAD`, '--']));
  return refs.toSorted((a, b) => distance(a) - distance(b))[0];
}

function defaultBase(project: Project): string | undefined {
  const remoteDefaults = (): string[] => REMOTE_DEFAULTS.flatMap((refs) => firstKnown(project, refs) ?? []);
  return targetInCi(project) ?? nearest(project, remoteDefaults()) ?? firstKnown(project, LOCAL_DEFAULTS);
}

/** The ref to compare with: the one given, or else the branch that this one would be merged into. */
export function chooseBase(project: Project, since: string | undefined): string {
  if (!project.repository) throw new UserError('A review needs a git repository.', 'Run it in a checkout.');
  if (!git(project, ['rev-parse', '--verify', '--quiet', 'HEAD']))
    throw gitRefusal(project) ?? new UserError('Git finds no commit here to review.', 'Commit first.');
  const ref = since ?? defaultBase(project);
  if (isShallow(project) && !(ref && git(project, ['merge-base', '--end-of-options', ref, 'HEAD'])))
    throw new UserError(
      `This clone is shallow, and lacks the commit at which the branch left ${ref ? `"${ref}"` : 'its base'}.`,
      'Fetch the whole history of both: "fetch-depth: 0" on GitHub, "GIT_DEPTH: 0" on GitLab, or "git fetch --unshallow".',
    );
  if (ref !== undefined) return ref;
  throw new UserError('Found no default branch to compare with.', 'Name one: "mixai review --since BRANCH".');
}
