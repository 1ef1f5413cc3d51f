import { join } from 'node:path';
import { groupBy, lazy, readText } from '../util/index.ts';
import { type Checkout, currentBranch } from './repository.ts';
import { git } from './run.ts';

/** Something that was done on a branch. */
export interface BranchWork {
  branch?: string;
  date: Date;
}

export interface BranchLife {
  /** The commits that were made on the branch in this clone, newest first. */
  commits: { commit: string; at: number }[];
  /** True when the name now belongs to a different branch. */
  isRecreated: boolean;
  wasSeen: boolean;
}

interface ReflogEntry {
  ref: string;
  commit: string;
  at: number;
  message: string;
}

interface Move {
  from: string;
  to: string;
  at: number;
}

/** A reflog keeps whole seconds. */
const SECOND = 1000;
const OWN_COMMIT = /^(?:commit(?! \(merge)|cherry-pick|revert|am)\b/;
const ENTRY = /^(\w+) (?:refs\/heads\/)?(.+)@\{(\d+)\} (.*)$/;
const CHECKOUT = /^checkout: moving from (\S+) to (\S+)$/;
const RENAME = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/;

/** The reflogs of this worktree's HEAD and of every branch, each with its oldest entry first. */
function readReflogs(place: Checkout): Map<string, ReflogEntry[]> {
  const args = ['log', '--walk-reflogs', '--date=unix', '--format=%H %gD %gs', 'HEAD', '--branches', '--'];
  const entries = ((place.repository && git(place, args)) || '').split('\n').flatMap((line) => {
    const [, commit = '', ref, seconds, message = ''] = ENTRY.exec(line) ?? [];
    return ref ? { ref, commit, at: Number(seconds) * SECOND, message } : [];
  });
  return groupBy(entries.reverse(), ({ ref }) => ref);
}

function movesIn(entries: ReflogEntry[], pattern: RegExp): Move[] {
  return entries.flatMap(({ at, message }) => {
    const [, from, to] = pattern.exec(message) ?? [];
    return from && to ? { from, to, at } : [];
  });
}

/** The `checkout -b` that made a branch. One that was given a start point, such as `main`, is for new work. */
function startOf(name: string, { at, message }: ReflogEntry, checkouts: Move[]): Move | undefined {
  if (message !== 'branch: Created from HEAD') return undefined;
  return checkouts.find((checkout) => checkout.to === name && checkout.at >= at && checkout.at <= at + 2 * SECOND);
}

/** What happened to branches in one checkout, from git's reflogs. They are read only when a name is not enough. */
export class BranchHistory {
  readonly current: string | undefined;
  private readonly reflogs: () => Map<string, ReflogEntry[]>;
  private readonly checkouts = lazy(() => movesIn(this.reflogs().get('HEAD') ?? [], CHECKOUT));
  private readonly moves = lazy(() => {
    const moves = [...this.reflogs()].flatMap(([ref, entries]) => {
      if (ref === 'HEAD' || !entries[0]) return [];
      const renames = movesIn(entries, RENAME);
      return [startOf(renames[0]?.from ?? ref, entries[0], this.checkouts()) ?? [], renames].flat();
    });
    return moves.sort((a, b) => a.at - b.at);
  });

  constructor(private readonly place: Checkout) {
    this.current = currentBranch(place);
    this.reflogs = lazy(() => readReflogs(place));
  }

  /** The branches that work is on: its own, then those that a rename or the next `checkout -b` took it to. */
  follow({ branch, date }: BranchWork): string[] {
    const names = branch ? [branch] : [];
    for (let since = date.getTime(); branch; ) {
      const isNext = ({ from, to, at }: Move): boolean =>
        from === names.at(-1) && at + SECOND > since && !names.includes(to);
      const move = this.moves().find(isNext);
      if (!move) break;
      names.push(move.to);
      since = move.at;
    }
    return names;
  }

  /** False when HEAD's reflog shows no checkout since the work. Reading the file spares a hook a call to git. */
  mayHaveLeft({ date }: BranchWork): boolean {
    const log = this.place.repository && readText(join(this.place.repository.gitDir, 'logs/HEAD'));
    if (!log) return true;
    const end = log.lastIndexOf('\tcheckout: ');
    const seconds =
      end < 0
        ? 0
        : Number(
            log
              .slice(Math.max(0, end - 30), end)
              .split(' ')
              .at(-2),
          );
    return (seconds + 1) * SECOND > date.getTime();
  }

  /** What was checked out next after the work's branch. Unlike `follow`, it also finds a branch that is now deleted. */
  leftFor({ branch, date }: BranchWork): string[] {
    const next = this.checkouts().find(
      ({ from, to, at }) => from === branch && to !== from && at + SECOND > date.getTime(),
    );
    return next && !this.reflogs().has(next.to) ? [next.to] : [];
  }

  wasRenamed(branch: string): boolean {
    return movesIn(this.reflogs().get(branch) ?? [], RENAME).length > 0;
  }

  /** What the reflogs know of the branch that had this name at a time, which may have been deleted since. */
  lifeOf(branch: string, date: Date): BranchLife {
    const own = this.reflogs().get(branch) ?? [];
    // Walking back through HEAD's reflog, each checkout tells which branch the entries before it were on.
    let on = this.current;
    const visits = (this.reflogs().get('HEAD') ?? []).toReversed().filter(({ message }) => {
      const wasOn = on;
      on = CHECKOUT.exec(message)?.[1] ?? on;
      return wasOn === branch;
    });
    const createdAt = own[0]?.message.startsWith('branch: Created') ? own[0].at : 0;
    const earlier = visits.slice(
      visits.findLastIndex(({ at, message }) => at >= createdAt && CHECKOUT.test(message)) + 1,
    );
    const isRecreated = createdAt > date.getTime() && earlier.length > 0;
    const entries = isRecreated ? earlier : [...own.toReversed(), ...visits];
    const commits = entries.filter(({ message }) => OWN_COMMIT.test(message));
    return { commits, isRecreated, wasSeen: entries.length > 0 };
  }

  /** Whether work belongs to the branch that is checked out. */
  readonly isHere = (work: BranchWork): boolean =>
    work.branch === this.current || (this.current !== undefined && this.follow(work).includes(this.current));

  /** What was checked out at a time, if the reflog reaches back to it. With `since`, only a checkout after that counts. */
  checkedOutAt(date: Date, since?: Date): string | undefined {
    const last = this.checkouts().findLast(({ at }) => at <= date.getTime());
    if (since) return last && last.at > since.getTime() ? last.to : undefined;
    const reachesBack = (this.reflogs().get('HEAD')?.[0]?.at ?? Infinity) <= date.getTime();
    return last?.to ?? (reachesBack ? this.checkouts()[0]?.from : undefined);
  }
}
