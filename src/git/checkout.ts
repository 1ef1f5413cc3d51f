import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../util/index.ts';
import type { Checkout } from './repository.ts';
import { git, runGit } from './run.ts';

/** Git's own error if it refuses to work in this checkout, as it does when another user owns the folder. */
export function gitRefusal(project: Checkout): UserError | undefined {
  const result = project.repository && runGit(project, ['rev-parse', '--git-dir']);
  if (!result || result.status === 0) return undefined;
  const words = result.stderr.replace(/^(?:fatal|error): /gm, '').trim();
  // Git quotes the folder for the shell in the command that it suggests.
  const cure = /git config .*safe\.directory.*/.exec(words)?.[0];
  return new UserError(
    `Git cannot be used here: ${words.split('\n')[0]?.replace(/\.$/, '')}.`,
    cure ? `If you trust this checkout, run: ${cure}` : 'Make "git status" work here, then try again.',
  );
}

export const isShallow = ({ repository }: Checkout): boolean =>
  repository !== undefined && existsSync(join(repository.commonDir, 'shallow'));

/** The commit at which this branch left `ref`. */
export function mergeBase(project: Checkout, ref: string): string {
  if (!project.repository) throw new UserError('--since needs a git repository.', 'Run the check without it.');
  const commit = git(project, ['rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`]);
  const base = commit && git(project, ['merge-base', commit, 'HEAD']);
  if (base) return base;
  const [problem, nextStep] = commit
    ? [`This branch and "${ref}" share no commit here.`, 'In a shallow clone, run "git fetch --unshallow" first.']
    : [`Git does not know "${ref}".`, 'Give --since a branch or commit that has been fetched, such as origin/main.'];
  throw gitRefusal(project) ?? new UserError(problem, nextStep);
}
