import type { Place } from '../util/index.ts';
import { COMMIT_FORMAT, PLAIN_DIFF, parseCommit } from './commit.ts';
import { listCommits } from './log.ts';
import { git, gitList } from './run.ts';

/** When a commit's work reached a trunk, in whole seconds as git keeps them. */
export type Arrival =
  /** The commit itself is in the trunk, by a merge commit or a fast-forward. */
  | { kind: 'contained'; at: number }
  /** The trunk made `share` of the same changes in commits of its own, as a squash or a rebase does. */
  | { kind: 'copied'; at: number; share: number; base: string }
  /** The commit has no changes of its own since the merge base. */
  | { kind: 'empty' };

const PATCH = ['--patch', '--unified=0', '--full-index', '--no-prefix', ...PLAIN_DIFF];
/** A command line is short on Windows, and this many files are enough to distinguish two branches. */
const MAX_FILES = 100;

/** Each changed line with its file, without line numbers. A file with no such line is identified by its new blob. */
function changesIn(patch: string): string[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .flatMap((section) => {
      const [header = '', ...hunks] = section.split(/^@@ .*\n/m);
      const file = header.slice(0, header.indexOf('\n'));
      // Two diffs of one change may pair blank lines and braces differently.
      const lines = hunks.join('').match(/^[+-](?=.*[\p{L}\p{N}]).*/gmu);
      return (lines ?? [/^index \w+\.\.(\w+)/m.exec(header)?.[1] ?? '']).map((line) => `${file}\0${line.trimEnd()}`);
    });
}

function containedSince(place: Place, commit: string, trunk: string): number {
  const range = `${commit}..${trunk}`;
  const later = listCommits(place, ['--ancestry-path', range, '--']) ?? [];
  const holders = new Set([commit, ...later.map(({ id }) => id)]);
  const mainline = gitList(place, ['log', '-z', '--first-parent', '--format=%H %P', range, '--']) ?? [];
  const [first, firstParent] = mainline.map((row) => row.split(' ')).findLast(([id]) => holders.has(id ?? '')) ?? [];
  const merge = later.find(({ id }) => id === first);
  if (merge && firstParent !== commit) return merge.time;
  // A fast-forward leaves its time only in the trunk's reflog.
  const moves = git(place, ['log', '--walk-reflogs', '--date=unix', '--format=%H %gD', trunk, '--'])?.split('\n');
  const move = moves?.findLast((row) => holders.has(row.slice(0, row.indexOf(' '))));
  return Number(/\{(\d+)\}$/.exec(move ?? '')?.[1] ?? 0) * 1000;
}

/**
 * Undefined when the two share no history, or git no longer has the commit. `trunk` is the full name of a ref. Changes in
 * the folder `notes` count only if there are no others.
 */
export function findArrival(place: Place, commit: string, trunk: string, notes: string): Arrival | undefined {
  const base = git(place, ['merge-base', commit, trunk]);
  if (!base) return undefined;
  if (base === commit) return { kind: 'contained', at: containedSince(place, commit, trunk) };
  const files = gitList(place, ['diff-tree', '-r', '-z', '--name-only', ...PLAIN_DIFF, base, commit]);
  if (!files?.length) return files && { kind: 'empty' };

  const work = files.filter((file) => !file.startsWith(`${notes}/`));
  const paths = ['--', ...(work.length > 0 ? work : files).slice(0, MAX_FILES).map((file) => `:(literal)${file}`)];
  const missing = new Set(changesIn(git(place, ['diff-tree', '-r', ...PATCH, base, commit, ...paths]) ?? ''));
  const total = missing.size;
  const log = git(place, ['log', '--reverse', COMMIT_FORMAT, ...PATCH, `${base}..${trunk}`, ...paths]) ?? '';
  let best = { count: 0, at: 0 };
  for (const entry of `\n${log}`.split('\n\x01').slice(1)) {
    const count = changesIn(entry).filter((change) => missing.delete(change)).length;
    if (count > 0) best = { count: best.count + count, at: parseCommit(entry.slice(0, entry.indexOf('\n'))).time };
  }
  return { kind: 'copied', at: best.at, share: best.count / (total || 1), base };
}

/** For a branch that is gone: the trunk's first commit since `date` that names it or changes all its files. */
export function findTrace(
  place: Place,
  trunk: string,
  branch: string,
  date: Date,
  files: string[],
): Arrival | undefined {
  const since = `--max-age=${Math.floor(date.getTime() / 1000)}`;
  const args = ['log', '--first-parent', '-m', '--name-only', COMMIT_FORMAT, ...PLAIN_DIFF, since, trunk, '--'];
  const commits = (git(place, args) ?? '').split('\x01').slice(1);
  const found = commits.findLast((entry) => {
    const [header = '', ...changed] = entry.split('\n');
    const named = /^Merge (?:pull request #\d+ from [^/\s]+\/|branch ')([^\s']+)/.exec(parseCommit(header).subject);
    return named ? named[1] === branch : files.length > 0 && files.every((file) => changed.includes(file));
  });
  return found === undefined ? undefined : { kind: 'contained', at: parseCommit(found.split('\n')[0] ?? '').time };
}
