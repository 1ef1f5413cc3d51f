import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Arrival,
  BranchHistory,
  type BranchWork,
  currentBranch,
  findArrival,
  findTrace,
  git,
  gitList,
  headCommit,
} from '../git/index.ts';
import { lazy, memoize } from '../util/index.ts';
import { appendJournal, readJournal, rewriteJournal } from './journal.ts';
import { otherWorktrees } from './outside.ts';
import { type Project, projectPath } from './project.ts';

/** A handoff, a task or a conversation. Its paths are relative to the project root. */
export interface MergeableWork extends BranchWork {
  /** The file that holds its latest state, if that is shared. */
  sharedFile?: string;
  changedFiles(): string[];
}

/** What was seen of a branch. It is kept because git forgets a deleted branch, and then its commits. */
interface Sighting {
  branch: string;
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

const nameOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
const changedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
const literal = (file: string): string => `:(literal)${file}`;
const readSightings = (project: Project): Sighting[] => readJournal(project, JOURNAL) as unknown as Sighting[];

/** Notes where the checked-out branch stands, since removing a worktree and its branch leaves no reflog. */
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

  /** The local branches, and the refs of the branches that work is merged into. */
  private readonly refs = lazy(() => {
    const remote = REMOTES.flatMap((name) => ['HEAD', ...TRUNKS].map((branch) => `refs/remotes/${name}/${branch}`));
    const args = ['for-each-ref', '--format=%(objectname) %(refname) %(symref)', 'refs/heads', ...remote];
    const rows = (git(this.project, args)?.split('\n') ?? []).map((row) => row.split(' '));
    const tips = new Map(rows.map(([commit = '', name = '', target]) => [target || name, commit]));
    const names = new Set([
      ...TRUNKS,
      ...[...tips.keys()].filter((ref) => ref.startsWith('refs/remotes/')).map(nameOf),
    ]);
    return { tips, names, trunks: [...tips.keys()].filter((ref) => names.has(nameOf(ref))) };
  });

  private readonly tipOf = memoize(
    (branch: string): string | undefined =>
      this.refs().tips.get(`refs/heads/${branch}`) ??
      git(this.project, ['rev-parse', '--quiet', '--verify', `refs/remotes/origin/${branch}^{commit}`]),
  );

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
    return exact >= at && exact < at + SECOND ? exact : at + SECOND - 1;
  }

  private arrival(branch: string, commit: string, ref: string): Arrival | undefined {
    const trunk = this.refs().tips.get(ref);
    const known = this.sightings().find((one) => one.commit === commit && one.trunk === trunk);
    if (known) return known.arrival;
    const found = findArrival(this.project, commit, ref);
    const arrival = found && 'at' in found ? { ...found, at: this.exactTime(found.at, ref) } : found;
    const isOutdated = (one: Sighting): boolean => one.commit === commit && timeOf(one.arrival, SHARE_OF_DELETED) === 0;
    const kept = this.sightings().filter((one) => !isOutdated(one) || this.trunkTips().includes(one.trunk));
    this.sightings().splice(0, Infinity, ...kept.slice(-KEPT_SIGHTINGS), { branch, commit, trunk, arrival });
    rewriteJournal(this.project, JOURNAL, this.sightings());
    return arrival;
  }

  private trunkTips(): (string | undefined)[] {
    return this.refs().trunks.map((ref) => this.refs().tips.get(ref));
  }

  /** When the first trunk got a commit's work, or 0. */
  private arrivedAt(branch: string, commit: string, share: number): number {
    const among = (arrivals: (Arrival | undefined)[]): number =>
      arrivals
        .map((arrival) => timeOf(arrival, share))
        .filter(Boolean)
        .sort((a, b) => a - b)[0] ?? 0;
    const known = this.sightings().flatMap((one) => (one.commit === commit ? [one.arrival] : []));
    return among(known) || among(this.refs().trunks.map((ref) => this.arrival(branch, commit, ref)));
  }

  /** When the branch that some work was on was merged, or 0. A branch with no commit of its own never was. */
  private mergedAt(branch: string, work: MergeableWork): number {
    const { lastCommit, isRecreated, wasSeen } = this.history.lifeOf(branch, work.date);
    const tip = isRecreated ? undefined : this.refs().tips.get(`refs/heads/${branch}`);
    const isOwnWork = (commit: string): boolean =>
      this.refs().trunks.every((ref) => this.arrival(branch, commit, ref)?.kind === 'copied');
    if (tip && (tip === lastCommit || isOwnWork(tip))) return this.arrivedAt(branch, tip, 1);
    if (lastCommit) return this.arrivedAt(branch, lastCommit, SHARE_OF_DELETED);
    if (tip) return 0;

    const seen = isRecreated
      ? undefined
      : (this.tipOf(branch) ?? this.sightings().findLast((one) => one.branch === branch)?.commit);
    const wasCopied = this.sightings().some((one) => one.commit === seen && one.arrival?.kind === 'copied');
    if (seen && (wasCopied || isOwnWork(seen))) return this.arrivedAt(branch, seen, SHARE_OF_DELETED);
    if (wasSeen) return 0;
    const traces = this.refs().trunks.flatMap((ref) => {
      const commit = findTrace(this.project, ref, branch, work.date, work.changedFiles());
      return commit ? this.exactTime(commit.time, ref) : [];
    });
    return traces[0] ?? 0;
  }

  /** A teammate's clone may never have had the branch, but the work's own file reached a trunk with it. */
  private cameWithMerge(branch: string, file: string): boolean {
    const isAt = (commit: string | undefined): boolean => commit !== undefined && this.workFilesAt(commit).has(file);
    return this.trunkTips().some(isAt) && (!this.tipOf(branch) || isAt(this.tipOf(branch)));
  }

  /** Whether a checkout of the branch has changes to the work's files that were made before the merge, and left out of it. */
  private hasLeftovers(branch: string, work: MergeableWork, mergedAt: number): boolean {
    const { project } = this;
    const checkout =
      this.history.current === branch ? project : otherWorktrees(project).find((one) => one.branch === branch)?.project;
    if (!checkout) return false;
    const old = work.changedFiles().filter((file) => (changedAt(join(checkout.root, file)) ?? Infinity) < mergedAt);
    return old.length > 0 && Boolean(git(checkout, ['status', '--porcelain', '--', ...old.map(literal)]));
  }

  /** Work follows into any branch that is made from its own, so the merge of that one counts only if it has the work's changes. */
  private carries(branch: string, work: MergeableWork): boolean {
    const { lastCommit } = this.history.lifeOf(branch, work.date);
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
    return this.history.follow(work).some((branch) => {
      const at = this.isTrunk(branch) ? 0 : this.mergedAt(branch, work);
      return (
        at > date.getTime() &&
        (branch === first || this.history.wasRenamed(branch) || this.carries(branch, work)) &&
        !this.hasLeftovers(branch, work, at)
      );
    });
  };
}

function timeOf(arrival: Arrival | undefined, share: number): number {
  return arrival?.kind === 'contained' || (arrival?.kind === 'copied' && arrival.share >= share) ? arrival.at : 0;
}
