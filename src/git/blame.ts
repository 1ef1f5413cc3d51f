import type { Place } from '../util/index.ts';
import { listCommits } from './log.ts';
import { git } from './run.ts';

/** The commit that last changed a line. */
export interface BlamedLine {
  /** Undefined while the line is uncommitted. */
  commit?: string;
  /** The later of the commit's two dates, since an amended commit keeps its author's. */
  time: number;
  /** The file's name in that commit, from the root of the repository. */
  path: string;
}

const ENTRY = /^([\da-f]{40,64}) \d+ \d+.*\n((?:[^\t].*\n)*)\t/gm;

/** One entry for each line of a file as it is now, following renames. None for a file that git does not track. */
export function blame(place: Place, path: string): BlamedLine[] {
  const output = git(place, ['blame', '--line-porcelain', '-w', '-M', '--no-textconv', '--', path]) ?? '';
  return Array.from(output.matchAll(ENTRY), ([, id = '', fields = '']) => {
    const times = Array.from(fields.matchAll(/^(?:author|committer)-time (\d+)/gm), ([, time]) => Number(time) * 1000);
    const name = /^filename (.*)/m.exec(fields)?.[1] ?? path;
    return { commit: /^0+$/.test(id) ? undefined : id, time: Math.max(...times), path: name };
  });
}

/** When the line's file was last committed before the line was. Zero when it never was. */
export function previousChange(place: Place, { commit, path }: BlamedLine): number {
  const start = commit ? `${commit}^@` : 'HEAD';
  return listCommits(place, ['-1', start, '--', `:(top,literal)${path}`])?.[0]?.time ?? 0;
}
