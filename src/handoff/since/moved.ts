import { type Commit, followPath } from '../../git/index.ts';
import { openHistory, type Project } from '../../project/index.ts';
import { statsInside } from '../workplace/stats.ts';
import type { PatchedFile } from './saved-patch.ts';

const leavesFile = ({ after = '' }: PatchedFile): boolean => /[^0]/.test(after);

/** The renames of a patch's files that are uncommitted, or in one of `commits`. */
export async function findMoves(
  project: Project,
  files: PatchedFile[],
  commits: Commit[],
): Promise<{ from: string; to: string }[]> {
  const history = openHistory(project, { readOnly: true });
  const exists = (path: string): boolean => statsInside(project, path) !== undefined;
  const missing = files.filter((file) => leavesFile(file) && !exists(file.path));
  const moves = missing.map(async ({ path }) => {
    const { now, commit } = (await followPath(history, path, exists)) ?? {};
    return now && (!commit || commits.some(({ id }) => id === commit.id)) ? { from: path, to: now } : [];
  });
  return (await Promise.all(moves)).flat();
}
