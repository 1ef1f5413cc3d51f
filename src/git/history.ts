import { escapeRegExp, groupBy, lazy, memoize, unique } from '../util/index.ts';
import { type AnswerCache, Answers } from './answers.ts';
import { batched } from './batched.ts';
import { gitRefusal, isShallow } from './checkout.ts';
import { COMMIT_FORMAT, type FileChange, parseChanges, RAW_DIFF } from './commit.ts';
import { Contents } from './contents.ts';
import { listDeletions } from './deletions.ts';
import { CommitGraph, MAX_COMMITS } from './graph.ts';
import { type Log, listCommits, logPaths } from './log.ts';
import { GitPipe } from './pipe.ts';
import type { Checkout } from './repository.ts';
import { headCommit } from './repository.ts';
import { gitList, runGit } from './run.ts';
import { buildStamp, cloneStamp } from './stamps.ts';

export interface HistoryOptions {
  /** Look at the code of this commit, and not at the working tree. */
  commit?: string;
  /** Use the caches, and add nothing to them. */
  readOnly?: boolean;
  /** The files that git has just listed as untracked, which saves asking it again. */
  untracked?: string[];
}

const DIFF_TREE = ['diff-tree', '--stdin', '-r', COMMIT_FORMAT, ...RAW_DIFF];

/** Compares each commit with its parent, or a pair of commits with each other: `after` is the first one's content. */
const compare = async (pipe: GitPipe, commits: string[]): Promise<Map<string | undefined, FileChange[]>> =>
  groupBy(parseChanges(await pipe.ask(commits)), ({ commit }) => commit?.id);

export const changesUnder = (path: string, changes: FileChange[]): FileChange[] =>
  changes.filter(
    (change) => change.path === path || (change.path.startsWith(path) && change.path[path.length] === '/'),
  );

/** What git knows of the project, up to one moment. Without git, every method answers that it knows nothing. */
export class History {
  readonly tip = lazy(() => this.options.commit ?? headCommit(this.project));
  /** True once git has failed, or has lacked an old file's content. */
  isIncomplete = false;
  private readonly stop = lazy(() => new AbortController());
  private readonly answers: Answers;
  readonly graph: CommitGraph;
  readonly contents: Contents;
  /** Git treats a pair's second commit as the first one's parent from then on, so each kind of pair has a process. */
  private readonly pipes: Record<'withParent' | 'withTip', GitPipe>;

  constructor(
    readonly project: Checkout,
    cache: AnswerCache,
    private readonly options: HistoryOptions,
  ) {
    const mayWrite = (): boolean => !options.readOnly && !options.commit && !this.refusal();
    this.answers = new Answers(cache, () => [this.stamp(), this.lastingStamp()], mayWrite);
    this.graph = new CommitGraph(project, this.tip);
    this.contents = new Contents(project, () => {
      this.isIncomplete = true;
    });
    this.pipes = {
      withParent: new GitPipe(project, DIFF_TREE),
      withTip: new GitPipe(project, DIFF_TREE),
    };
  }

  private allPipes(): GitPipe[] {
    return [this.contents.pipe, ...Object.values(this.pipes)];
  }

  /** The steps with which most questions about the past begin, for a caller that has time to spare now. */
  preparations(): (() => unknown)[] {
    const opens = this.allPipes().map((pipe) => () => pipe.open());
    return this.tip() ? [this.uncommitted, this.untracked, ...opens, this.graph.commits] : [];
  }

  /** Ends the calls whose answers are no longer needed. */
  close(): void {
    this.stop().abort();
    for (const pipe of this.allPipes()) pipe.close();
  }

  /** Once a git command has succeeded, there is no need to check for a refusal. */
  private hasAnswered = false;
  readonly refusal = lazy(() => (this.hasAnswered || this.options.untracked ? undefined : gitRefusal(this.project)));

  /** Notes on the history that could not be used so far, for a report. */
  gaps(): string[] {
    if (this.refusal()) return [`Renames and removed symbols cannot be seen. ${this.refusal()?.message}`];
    if (!this.tip()) return ['There is no git history here, so renames and removed symbols cannot be seen.'];
    return [
      isShallow(this.project) &&
        'This clone is shallow, so older renames and removed symbols cannot be seen. "git fetch --unshallow" gets them.',
      this.isIncomplete &&
        'This clone lacks the content of some old files, so some renames and removed symbols cannot be seen.',
    ].filter((gap) => gap !== false);
  }

  /** A stamp that changes whenever a cached answer about a fixed commit may change. */
  readonly lastingStamp = lazy(() => `${buildStamp()} ${cloneStamp(this.project)}`);

  /** A stamp that changes whenever any of git's answers may change. */
  readonly stamp = (): string => `${this.tip()} ${this.lastingStamp()}`;

  /** Answers a question that depends on the commits alone, and keeps the answer until they change. */
  async cached<T>(question: string, ask: (tip: string) => Promise<T>, stamp = this.stamp()): Promise<T | undefined> {
    const tip = this.tip();
    if (!tip) return undefined;
    const { answer, isIncomplete } = await this.answers.to(question, async () => {
      const answer = await ask(tip);
      return { stamp, question, answer, isIncomplete: this.isIncomplete };
    });
    this.isIncomplete ||= isIncomplete === true;
    return answer as T;
  }

  /** Answers a question about one change and the rest of its commit. The answer stays cached across later commits. */
  about<T>({ commit, path }: FileChange, question: string, ask: () => Promise<T>): Promise<T | undefined> {
    return commit ? this.cached(`${question} ${commit.id} ${path}`, ask, this.lastingStamp()) : ask();
  }

  /** Runs `git log` on these paths, or without any on all. */
  async log(args: string[], paths: string[]): Promise<Log> {
    const [tip, { signal }] = [this.tip(), this.stop()];
    if (!tip) return { output: Buffer.alloc(0), complete: false };
    const log = await logPaths(this.project, tip, args, paths, signal);
    this.hasAnswered ||= log.complete;
    this.isIncomplete ||= !log.complete && !signal.aborted;
    return log;
  }

  /** Every commit, newest first. */
  readonly commits = lazy(() => (this.tip() && listCommits(this.project, [`${this.tip()}`, '--'])) || []);

  /** The ids of the commits that `base` lacks. */
  readonly commitsSince = memoize(
    (base: string) => new Set(listCommits(this.project, [`${base}..${this.tip()}`, '--'])?.map(({ id }) => id)),
  );

  // With --sparse, commits that touch none of the paths count towards the limit too.
  private readonly walk = batched(async (paths: string[]) => {
    this.contents.objects(paths.map((path) => `${this.tip()}:./${path}`));
    return parseChanges((await this.log(['--sparse', '--topo-order', MAX_COMMITS, ...RAW_DIFF], paths)).output);
  });

  /** The recent commits' changes to a file or under a folder, newest first. */
  async changesTo(path: string): Promise<FileChange[]> {
    return changesUnder(path, await this.walk(path));
  }

  /** The changes to these paths since a time, newest first. With `words`, changes that touch none may be left out. */
  async changesSince(time: number, paths: string[], words: string[] = []): Promise<FileChange[]> {
    if (paths.length === 0 || !Number.isFinite(time)) return [];
    const pattern = unique(words).map(escapeRegExp).join('|');
    // A command line is short on Windows.
    const filter = pattern && pattern.length < 20_000 ? [`-G${pattern}`, '--regexp-ignore-case'] : [];
    const { output } = await this.log([...RAW_DIFF, ...filter, `--max-age=${Math.floor(time / 1000)}`], unique(paths));
    return parseChanges(output);
  }

  /** Set by `loadDeletions`, after which no path needs a walk of its own. */
  committedDeletions: Promise<FileChange[]> | undefined;

  loadDeletions(cache?: AnswerCache): void {
    this.committedDeletions ??= listDeletions(this, cache);
  }

  /** Every deletion in the history, newest first. */
  readonly deletions = lazy(async (): Promise<FileChange[]> => {
    this.loadDeletions();
    return [...this.uncommitted().filter(({ deleted }) => deleted), ...((await this.committedDeletions) ?? [])];
  });

  private readonly diffs = batched((commits: string[]) => compare(this.pipes.withParent, commits));

  private readonly diffsWithTip = batched((commits: string[]) =>
    compare(
      this.pipes.withTip,
      commits.map((id) => `${id} ${this.tip()}`),
    ),
  );

  /** How a commit's files differ from the newest commit's: `after` is the older content. */
  async differencesAt(commit: string): Promise<FileChange[]> {
    return commit === this.tip() ? [] : ((await this.diffsWithTip(commit)).get(commit) ?? []);
  }

  /** All that a commit changed, or a merge that `graph.mergeOf` named. Without one, all that is uncommitted or new. */
  async changesIn(commit: string | undefined): Promise<FileChange[]> {
    if (!commit) return [...this.uncommitted(), ...this.untracked()];
    return (await this.diffs(`${commit} ${this.graph.firstParents.get(commit) ?? ''}`.trim())).get(commit) ?? [];
  }

  /** The changes to tracked files in the working tree. Git also lists a file that was only touched. */
  readonly uncommitted = lazy((): FileChange[] =>
    this.tip() && !this.options.commit
      ? parseChanges(runGit(this.project, ['diff-index', ...RAW_DIFF, 'HEAD', '--']).stdout)
      : [],
  );

  readonly untracked = lazy((): FileChange[] => {
    if (this.options.commit || !this.project.repository) return [];
    const flags = [
      '-z',
      '--others',
      '--exclude-standard',
      '--exclude=node_modules',
      ...(this.tip() ? [] : ['--cached']),
    ];
    const paths = (this.tip() && this.options.untracked) || gitList(this.project, ['ls-files', ...flags]);
    return (paths ?? []).map((path) => ({ path, deleted: false }));
  });

  /** The files of a commit that hold all these words. */
  grep(words: string[], commit: string): string[] {
    const search = ['grep', '-z', '-l', '-I', '-w', '-F', '--all-match', ...words.flatMap((word) => ['-e', word])];
    return gitList(this.project, [...search, commit])?.map((entry) => entry.slice(commit.length + 1)) ?? [];
  }

  /** A file's latest committed texts, newest first, for a caller that cannot wait for `changesTo`. */
  versionsOf(path: string, limit: number): string[] {
    const commits = (this.tip() && listCommits(this.project, [`-${limit}`, `${this.tip()}`, '--', path])) || [];
    return this.contents.texts(commits.map(({ id }) => `${id}:./${path}`)).filter((text) => text !== undefined);
  }
}
