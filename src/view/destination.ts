import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { findRepository, gitIgnored } from '../git/index.ts';
import { localPath, type Project, worktreeName } from '../project/index.ts';
import { mayBeTracked } from '../settings/index.ts';
import { ancestors, expandHome, isInside, isSymbolicLink, realPath, relativePath, UserError } from '../util/index.ts';

const ANOTHER = 'Give --out another file, such as view.html.';

/** True unless the repository around the path, which may not be the project's, says that it ignores it. */
function wouldBeStaged({ host }: Project, path: string): boolean {
  const root = findRepository(dirname(path))?.root;
  return root !== undefined && gitIgnored({ host, root }, [relativePath(root, path)]).length === 0;
}

/** A link that came with the repository must not choose where a CI job writes. */
function leavesByCommittedLink(project: Project, written: string, real: string): boolean {
  const top = project.repository?.root;
  if (!top || isInside(top, real)) return false;
  return [...ancestors(written)].some(
    (step) => isInside(top, step) && isSymbolicLink(step) && mayBeTracked(project, step),
  );
}

/** The real path that the page is written to. Throws if it may not go there. */
export function destinationOf(project: Project, out: string | undefined, isShared: boolean): string {
  const { host, privateFolder } = project;
  const ownName = ['view', worktreeName(project), isShared && 'shared'].filter(Boolean).join('-');
  if (out === undefined) return localPath(project, `${ownName}.html`);
  const written = resolve(realPath(host.cwd), expandHome(out, host.home));
  const real = realPath(written);
  const old = statSync(real, { throwIfNoEntry: false });
  if (/[\\/]$/.test(out) || (old && !old.isFile())) throw new UserError(`"${out}" is not a file.`, ANOTHER);
  if (old && old.size > 0 && !/\.html?$/i.test(real))
    throw new UserError(`${out} exists and is not a web page, so mixai will not replace it.`, ANOTHER);
  if (leavesByCommittedLink(project, written, real))
    throw new UserError(`${out} leads out of the repository, through a link that git tracks.`, ANOTHER);
  if (isInside(privateFolder, real) && !isInside(project.store, real)) return real;
  if (/[\\/]\.git[\\/]/i.test(real)) throw new UserError(`${out} is in git's own folder.`, ANOTHER);
  if (!isShared && wouldBeStaged(project, real))
    throw new UserError(
      `This page holds private text, and git would stage ${real === written ? out : real}.`,
      'Add --shared for a page of only what is committed, or name a file that git ignores.',
    );
  return real;
}
