import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { currentBranch, gitRefusal, headCommit, runGit } from '../git/index.ts';
import { openProject, type Project } from '../project/index.ts';
import { type Host, realPath, UserError } from '../util/index.ts';

/** With any other variable, or the real home, the copy would find this machine's records and git's filters. */
const KEPT_VARIABLES = /^(?:PATH|PATHEXT|SystemRoot|GIT_EXEC_PATH|TMPDIR|TEMP|TMP)$/i;

function hostIn(host: Host, home: string, cwd: string): Host {
  const kept = Object.entries(host.env).filter(([name]) => KEPT_VARIABLES.test(name));
  const env = { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
  return { ...host, home, cwd, env };
}

function requireGit(place: { host: Host; root: string }, args: string[]): void {
  const { status, stderr } = runGit(place, args);
  if (status === 0) return;
  const cause = stderr
    .replace(/^(?:fatal|error): /gm, '')
    .trim()
    .split('\n')[0];
  throw new UserError(`Git cannot check out the last commit for --shared: ${cause}.`, 'Try it in a full clone.');
}

/**
 * Calls `read` on a fresh clone of the last commit, with an empty home. What is private or uncommitted is not there,
 * so no room has to know that it must be left out.
 */
export async function withCommitted<T>(project: Project, read: (copy: Project) => Promise<T>): Promise<T> {
  const { repository } = project;
  const commit = headCommit(project);
  if (!repository || !commit)
    throw (
      gitRefusal(project) ??
      new UserError('--shared shows what is committed, and nothing is.', 'Commit first, or leave --shared out.')
    );
  const scratch = realPath(mkdtempSync(join(tmpdir(), 'mixai-view-')));
  try {
    const [home, top] = [join(scratch, 'home'), join(scratch, 'clone', basename(repository.root))];
    const host = hostIn(project.host, home, join(top, relative(repository.root, project.root)));
    const clone = ['clone', '--quiet', '--shared', '--no-checkout', '--template=', '--origin=origin'];
    requireGit(project, ['-c', 'protocol.file.allow=always', ...clone, '--', repository.root, top]);
    const branch = currentBranch(project);
    mkdirSync(home);
    requireGit({ host, root: top }, ['checkout', '--quiet', '--force', ...(branch ? ['-B', branch] : []), commit]);
    mkdirSync(host.cwd, { recursive: true });
    return await read(openProject(host, { here: true }));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
