import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Arrival,
  BranchHistory,
  type BranchLife,
  type BranchWork,
  currentBranch,
  findArrival,
  findTrace,
  git,
  gitList,
  headCommit,
} from '../git/index.ts';
import { lazy, memoize, unique } from '../util/index.ts';
import { appendJournal, readJournal, rewriteJournal } from './journal.ts';
import { otherWorktrees } from './outside.ts';
import { type Project, projectPath } from './project.ts';

/** A handoff, a task or a conversation. Its paths are relative to the project root. */
export interface MergeableWork extends BranchWork {
  /** The file that holds its latest state, if that is shared. */
  sharedFile?: string;
  changedFiles(): string[];
}

/** A saved observation of a branch. It is kept because git forgets a deleted branch, and then its commits. */
interface Sighting {
  branch: string;
  /** A commit of the branch or, when none is known, the branch's name and the time of the work. */
  commit: string;
  /** The trunk's commit with which it was compared, and the result. */
  trunk?: string;
  arrival?: Arrival;
}

const JOURNAL = 'branches.jsonl';
const KEPT_SIGHTINGS = 1000;
const TRUNKS = ['main', 'master', 'trunk', 'develop'];
const REMOTES = ['origin', 'upstream'];
/** A reviewer may have changed some lines before the squash. A branch that still exists must have arrived whole. */
const SHARE_OF_DELETED = 0.8;
const SECOND = 1000;
/** A file's time can be this far behind the clock. */
const CLOCK_TICK_MS = 20;

const nameOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
const changedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
const literal = (file: string): string => `:(literal)${file}`;
const readSightings = (project: Project): Sighting[] =>
  readJournal(project, JOURNAL).filter(({ commit }) => typeof commit === 'string') as unknown as Sighting[];

/** Records the checked-out branch's commit, since removing a worktree and its branch leaves no reflog. */
export function noteBranch(project: Project): void {
  const branch = currentBranch(project);
  const commit = branch && !TRUNKS.includes(branch) && headCommit(project);
  if (!branch || !commit) return;
  if (readSightings(project).findLast((one) => one.branch === branch)?.commit !== commit)
    appendJournal(project, JOURNAL, [{ branch, commit }]);
}

/** Tells which work has ended because its branch was merged into a trunk. In doubt, the work is still open. */
export class Merges {
  readonly history: BranchHistory;
  private readonly sightings = lazy(() => readSightings(this.project));

  constructor(private readonly project: Project) {
    this.history = new BranchHistory(project);
  }

  /** Every branch's commit by its ref, and the names and refs of those that work is merged into. */
  private readonly refs = lazy(() => {
    const folders = ['refs/heads', ...REMOTES.map((name) => `refs/remotes/${name}`)];
    const listed = git(this.project, ['for-each-ref', '--format=%(objectname) %(refname) %(symref)', ...folders]);
    const rows = (listed?.split('\n') ?? []).map((row) => row.split(' '));
    const tips = new Map(rows.map(([commit = '', name = '', target]) => [target || name, commit]));
    const names = new Set([...TRUNKS, ...rows.flatMap(([, , target]) => (target ? nameOf(target) : []))]);
    return { tips, names, trunks: [...tips.keys()].filter((ref) => names.has(nameOf(ref))) };
  });

  private tipOf(branch: string): string | undefined {
    return this.refs().tips.get(`refs/heads/${branch}`) ?? this.refs().tips.get(`refs/remotes/origin/${branch}`);
  }

  private readonly workFilesAt = memoize((commit: string): Set<string> => {
    const folders = ['handoffs', 'tasks'].map((name) => projectPath(this.project, join(this.project.store, name)));
    return new Set(gitList(this.project, ['ls-tree', '-r', '-z', '--name-only', commit, '--', ...folders]));
  });

  private isTrunk(branch: string): boolean {
    return TRUNKS.includes(branch) || this.refs().names.has(branch);
  }

  /** Git keeps whole seconds. The trunk's reflog tells the rest if the merge was its last change. */
  private exactTime(at: number, trunk: string): number {
    const exact = changedAt(join(this.project.repository?.commonDir ?? '', 'logs', trunk)) ?? 0;
    return exact > at - CLOCK_TICK_MS && exact < at + SECOND ? exact : at + SECOND - 1;
  }

  /** Whether a commit has reached each trunk. An answer is cached until that trunk moves, and for good once merged. */
  private arrivals(branch: string, commit: string, find = findArrival): (Arrival | undefined)[] {
    const sightings = this.sightings();
    return this.refs().trunks.map((ref) => {
      const trunk = this.refs().tips.get(ref);
      const known = sightings.find((one) => one.commit === commit && (one.trunk === trunk || timeOf([one.arrival], 1)));
      if (known) return known.arrival;
      const found = find(this.project, commit, ref, projectPath(this.project, this.project.store));
      const arrival = found && 'at' in found ? { ...found, at: this.exactTime(found.at, ref) } : found;
      const kept = sightings.filter((one) => one.commit !== commit || this.trunkTips().includes(one.trunk));
      sightings.splice(0, Infinity, ...kept.slice(-KEPT_SIGHTINGS), { branch, commit, trunk, arrival });
      rewriteJournal(this.project, JOURNAL, sightings);
      return arrival;
    });
  }

  private trunkTips(): (string | undefined)[] {
    return this.refs().trunks.map((ref) => this.refs().tips.get(ref));
  }

  /** For a branch that continued after a merge, the time of that earlier merge, or 0. */
  private mergedEarlierAt(branch: string, tip: string, { commits }: BranchLife): number {
    const times = this.arrivals(branch, tip).map((arrival) => {
      if (arrival?.kind !== 'copied') return 0;
      const isOwnBase = commits.some(({ commit }) => commit === arrival.base);
      return arrival.share > 0 ? arrival.at : isOwnBase ? timeOf(this.arrivals(branch, arrival.base), 1) : 0;
    });
    const tipThen = commits.find(({ at }) => at <= Math.max(0, ...times))?.commit;
    return tipThen ? timeOf(this.arrivals(branch, tipThen), 1) : 0;
  }

  /** When the work's branch was merged, or 0. A branch with no commit of its own never counts as merged. */
  private mergedAt(branch: string, work: MergeableWork): number {
    const life = this.history.lifeOf(branch, work.date);
    const lastCommit = life.commits[0]?.commit;
    const tip = life.isRecreated ? undefined : this.refs().tips.get(`refs/heads/${branch}`);
    const hasOwnChanges = (commit: string): boolean =>
      this.arrivals(branch, commit).every((arrival) => arrival?.kind === 'copied');
    if (tip && (tip === lastCommit || hasOwnChanges(tip)))
      return timeOf(this.arrivals(branch, tip), 1) || this.mergedEarlierAt(branch, tip, life);
    if (lastCommit) return timeOf(this.arrivals(branch, lastCommit), SHARE_OF_DELETED);
    if (tip || life.isRecreated) return 0;

    const noted = this.sightings().findLast((one) => one.branch === branch && !one.commit.includes(' '))?.commit;
    const seen = this.tipOf(branch) ?? noted;
    if (seen && hasOwnChanges(seen)) return timeOf(this.arrivals(branch, seen), SHARE_OF_DELETED);
    if (life.wasSeen) return 0;
    const trace: typeof findArrival = (place, _, ref) => findTrace(place, ref, branch, work.date, work.changedFiles());
    return timeOf(this.arrivals(branch, `${branch} ${work.date.getTime()}`, trace), 1);
  }

  /** A teammate's clone may never have had the branch, but the work's own file reached a trunk with it. */
  private cameWithMerge(branch: string, file: string): boolean {
    const isAt = (commit: string | undefined): boolean => commit !== undefined && this.workFilesAt(commit).has(file);
    const tip = this.tipOf(branch);
    if (!this.trunkTips().some(isAt)) return false;
    // A plan or a handoff may be put on the trunk ahead of the code that it is about.
    const hasCode = (arrival: Arrival | undefined): boolean => arrival?.kind !== 'copied' || arrival.share > 0;
    return !tip || (isAt(tip) && this.arrivals(branch, tip).some(hasCode));
  }

  /** Whether a checkout of the branch has changes to the work's files that the merge left out. */
  private hasLeftovers(branch: string, work: MergeableWork, mergedAt: number): boolean {
    const { project } = this;
    const checkout =
      this.history.current === branch ? project : otherWorktrees(project).find((one) => one.branch === branch)?.project;
    if (!checkout) return false;
    const old = work.changedFiles().filter((file) => (changedAt(join(checkout.root, file)) ?? Infinity) < mergedAt);
    return old.length > 0 && Boolean(git(checkout, ['status', '--porcelain', '--', ...old.map(literal)]));
  }

  /** Work follows into any branch that is made from its own, whose merge counts only if it has the work's changes. */
  private carries(branch: string, work: MergeableWork): boolean {
    const lastCommit = this.history.lifeOf(branch, work.date).commits[0]?.commit;
    const files = [...work.changedFiles(), work.sharedFile ?? []].flat().map(literal);
    const since = `--max-age=${Math.floor(work.date.getTime() / SECOND)}`;
    return Boolean(
      lastCommit && files.length > 0 && git(this.project, ['rev-list', '-1', since, lastCommit, '--', ...files]),
    );
  }

  readonly isMerged = (work: MergeableWork): boolean => {
    const { branch: first, date, sharedFile } = work;
    if (!first || !this.project.repository) return false;
    if (sharedFile && !this.isTrunk(first) && this.cameWithMerge(first, sharedFile)) return true;
    if (TRUNKS.includes(first) && !this.history.mayHaveLeft(work)) return false;
    return unique([...this.history.follow(work), ...this.history.leftFor(work)]).some((branch) => {
      const at = this.isTrunk(branch) ? 0 : this.mergedAt(branch, work);
      return (
        at > date.getTime() &&
        (branch === first || this.history.wasRenamed(branch) || this.carries(branch, work)) &&
        !this.hasLeftovers(branch, work, at)
      );
    });
  };
}

/** The earliest time at which a trunk had at least this share of a commit's work, or 0. */
function timeOf(arrivals: (Arrival | undefined)[], share: number): number {
  const times = arrivals.flatMap((arrival) =>
    arrival?.kind === 'contained' || (arrival?.kind === 'copied' && arrival.share >= share) ? arrival.at : [],
  );
  return times.length > 0 ? Math.min(...times) : 0;
}
