import { CodeView, judgeAnchor } from '../../code/index.ts';
import type { Commit } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import type { PatchedFile } from './saved-patch.ts';

const leavesFile = ({ after = '' }: PatchedFile): boolean => /[^0]/.test(after);

/** The renames of a patch's files that are uncommitted, or in one of `commits`. */
export async function findMoves(
  project: Project,
  files: PatchedFile[],
  commits: Commit[],
): Promise<{ from: string; to: string }[]> {
  const view = new CodeView(project, { readOnly: true });
  const moves = files.filter(leavesFile).map(async ({ path }) => {
    const { now, commit } = (await judgeAnchor(view, { path })) ?? {};
    return now && (!commit || commits.some(({ id }) => id === commit.id)) ? { from: path, to: now } : [];
  });
  return (await Promise.all(moves)).flat();
}
