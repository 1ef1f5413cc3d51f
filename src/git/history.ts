import { statSync } from 'node:fs';
import { join } from 'node:path';
import { escapeRegExp, groupBy, lazy, memoize, unique } from '../util/index.ts';
import { gitRefusal, isShallow } from './checkout.ts';
import { COMMIT_FORMAT, type FileChange, parseChanges, RAW_DIFF } from './commit.ts';
import { listCommits, logPaths, readObjects, readObjectsAsync } from './log.ts';
import type { Checkout } from './repository.ts';
import { headCommit } from './repository.ts';
import { gitList, runGit, runGitAsync } from './run.ts';
import { readSourceIfAny, sourceText } from './sources.ts';

/** A change with the file's text on both sides, where that can be read. */
export interface TextChange extends FileChange {
  oldText?: string;
  newText?: string;
}

export interface HistoryOptions {
  /** Look at the code of this commit, and not at the working tree. */
  commit?: string;
  /** Use the caches, and add nothing to them. */
  readOnly?: boolean;
}

/** Where git's answers are kept between runs. */
export interface AnswerCache {
  read(): Record<string, unknown>[];
  append(entries: object[]): void;
  replace(entries: object[]): void;
}

/** A path that never existed would otherwise cost a walk through all history. */
const MAX_COMMITS = '--max-count=5000';

export const changesUnder = (path: string, changes: FileChange[]): FileChange[] =>
  changes.filter(
    (change) => change.path === path || (change.path.startsWith(path) && change.path[path.length] === '/'),
  );

/** Starting git costs more than most answers, so the keys that are asked for in one turn share a call. */
export function batched<K, T>(ask: (keys: K[]) => T | Promise<T>): (key: K) => Promise<T> {
  const keys: K[] = [];
  let answer: Promise<T>;
  return memoize((key: K) => {
    if (keys.push(key) === 1) answer = new Promise(setImmediate).then(() => ask(keys.splice(0)));
    return answer;
  });
}

/** What git knows of the project, up to one moment. Without git, every method answers that it knows nothing. */
export class History {
  readonly tip = lazy(() => this.options.commit ?? headCommit(this.project));
  /** True once git has failed, or has lacked an old file's content. */
  isIncomplete = false;
  private readonly stop = lazy(() => new AbortController());
  private readonly contents = new Map<string, Buffer | undefined>();
  private readonly decode = memoize(sourceText);
  private readonly asked = new Map<string, Promise<unknown>>();

  constructor(
    readonly project: Checkout,
    private readonly cache: AnswerCache,
    private readonly options: HistoryOptions,
  ) {}

  /** Ends the calls whose answers are no longer needed. */
  close(): void {
    this.stop().abort();
  }

  readonly refusal = lazy(() => gitRefusal(this.project));

  /** What could not be used so far, for a report. */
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

  /** Changes when a fetch deepens or fills the clone. */
  readonly cloneStamp = lazy((): string => {
    const changedAt = (path: string): number | undefined =>
      statSync(join(this.project.repository?.commonDir ?? '', path), { throwIfNoEntry: false })?.mtimeMs;
    return `${changedAt('shallow')} ${changedAt('objects/pack')}`;
  });

  /** Changes whenever git's answers may. */
  readonly stamp = (): string => `${this.tip()} ${this.cloneStamp()}`;

  private readonly answers = lazy(() => {
    const entries = this.cache.read().filter(({ stamp }) => stamp === this.stamp());
    return new Map(entries.map(({ question, answer }) => [question, answer]));
  });

  /** Answers a question that depends on the commits alone, and keeps the answer until they change. */
  async cached<T>(question: string, ask: (tip: string) => Promise<T>): Promise<T | undefined> {
    const tip = this.tip();
    if (!tip) return undefined;
    if (this.answers().has(question)) return this.answers().get(question) as T;
    const keep = (answer: T): T => {
      const write = this.answers().size === 0 ? this.cache.replace : this.cache.append;
      this.answers().set(question, answer);
      if (!this.options.readOnly && !this.options.commit && !this.refusal())
        write([{ stamp: this.stamp(), question, answer }]);
      return answer;
    };
    if (!this.asked.has(question)) this.asked.set(question, ask(tip).then(keep));
    return this.asked.get(question) as Promise<T>;
  }

  /** The output of `git log` on these paths, or without any on all. */
  async log(args: string[], paths: string[]): Promise<Buffer> {
    const [tip, { signal }] = [this.tip(), this.stop()];
    if (!tip) return Buffer.alloc(0);
    const { output, complete } = await logPaths(this.project, tip, args, paths, signal);
    this.isIncomplete ||= !complete && !signal.aborted;
    return output;
  }

  /** Every commit, newest first. */
  readonly commits = lazy(() => (this.tip() && listCommits(this.project, [`${this.tip()}`, '--'])) || []);

  /** The ids of the commits that `base` lacks. */
  readonly commitsSince = memoize(
    (base: string) => new Set(listCommits(this.project, [`${base}..${this.tip()}`, '--'])?.map(({ id }) => id)),
  );

  // With --sparse, commits that touch none of the paths count towards the limit too.
  private readonly walk = batched(async (paths: string[]) => {
    this.objects(paths.map((path) => `${this.tip()}:./${path}`));
    return parseChanges(await this.log(['--sparse', '--topo-order', MAX_COMMITS, ...RAW_DIFF], paths));
  });

  /** The recent commits' changes to a file or under a folder, newest first. */
  async changesTo(path: string): Promise<FileChange[]> {
    return changesUnder(path, await this.walk(path));
  }

  /** The changes to these paths since a moment, newest first. With `words`, others than to such a line may be left out. */
  async changesSince(time: number, paths: string[], words: string[] = []): Promise<FileChange[]> {
    if (paths.length === 0 || !Number.isFinite(time)) return [];
    const pattern = unique(words).map(escapeRegExp).join('|');
    // A command line is short on Windows.
    const filter = pattern && pattern.length < 20_000 ? [`-G${pattern}`, '--regexp-ignore-case'] : [];
    return parseChanges(
      await this.log([...RAW_DIFF, ...filter, `--max-age=${Math.floor(time / 1000)}`], unique(paths)),
    );
  }

  /** Set by `loadDeletions`, after which no path needs a walk of its own. */
  committedDeletions: Promise<FileChange[]> | undefined;

  loadDeletions(): void {
    this.committedDeletions ??= this.log([...RAW_DIFF, '--diff-filter=D'], []).then(parseChanges);
  }

  /** Every deletion there has been, newest first. */
  readonly deletions = lazy(async (): Promise<FileChange[]> => {
    this.loadDeletions();
    return [...this.uncommitted().filter(({ deleted }) => deleted), ...((await this.committedDeletions) ?? [])];
  });

  /** Compares each commit with its parent, or a pair of commits with each other: `after` is the first one's content. */
  async compare(commits: string[]): Promise<FileChange[]> {
    if (commits.length === 0) return [];
    const args = ['diff-tree', '--stdin', '-r', COMMIT_FORMAT, ...RAW_DIFF];
    return parseChanges((await runGitAsync(this.project, args, { input: `${unique(commits).join('\n')}\n` })).stdout);
  }

  private readonly diffs = batched(async (commits: string[]) =>
    groupBy(await this.compare(commits), ({ commit }) => commit?.id),
  );
  private readonly firstParents = new Map<string, string>();

  private readonly diffsWithTip = batched(async (commits: string[]) =>
    groupBy(await this.compare(commits.map((id) => `${id} ${this.tip()}`)), ({ commit }) => commit?.id),
  );

  /** How a commit's files differ from the newest commit's: `after` is the older content. */
  async differencesAt(commit: string): Promise<FileChange[]> {
    return commit === this.tip() ? [] : ((await this.diffsWithTip(commit)).get(commit) ?? []);
  }

  /** All that a commit changed, or a merge that `mergeOf` named. Without one, all that is uncommitted or new. */
  async changesIn(commit: string | undefined): Promise<FileChange[]> {
    if (!commit) return [...this.uncommitted(), ...this.untracked()];
    return (await this.diffs(`${commit} ${this.firstParents.get(commit) ?? ''}`.trim())).get(commit) ?? [];
  }

  private readonly graph = lazy(async () => {
    const args = ['rev-list', '--timestamp', '--parents', MAX_COMMITS, `${this.tip()}`, '--'];
    const rows = `${(await runGitAsync(this.project, args)).stdout}`.split('\n').map((row) => row.split(' '));
    return new Map(rows.map(([seconds, id, ...parents]) => [id, { time: Number(seconds) * 1000, parents }]));
  });

  /** The commit that is this many first parents back, or the oldest that is no older than `since`. */
  async ancestorOf(commit: string, steps: number, since: number): Promise<string> {
    const graph = await this.graph();
    const parent = graph.get(commit)?.parents[0];
    return steps > 0 && parent && (graph.get(parent)?.time ?? 0) >= since
      ? this.ancestorOf(parent, steps - 1, since)
      : commit;
  }

  private readonly merges = lazy(async () => {
    const parents = new Map([...(await this.graph())].map(([id, commit]) => [id, commit.parents]));
    const mainline = new Set<string>();
    for (let id = this.tip(); id; id = parents.get(id)?.[0]) mainline.add(id);
    const merges = new Map<string, string>();
    for (const merge of [...mainline].reverse()) {
      const [first, ...pending] = parents.get(merge) ?? [];
      if (first && pending.length > 0) this.firstParents.set(merge, first);
      for (const id of pending) {
        if (mainline.has(id) || merges.has(id)) continue;
        merges.set(id, merge);
        pending.push(...(parents.get(id) ?? []));
      }
    }
    return merges;
  });

  /** The merge that brought a commit in from another branch. Undefined for a commit of this one. */
  async mergeOf({ commit }: Pick<FileChange, 'commit'>): Promise<string | undefined> {
    return commit && (await this.merges()).get(commit.id);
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
    return (gitList(this.project, ['ls-files', ...flags]) ?? []).map((path) => ({ path, deleted: false }));
  });

  /** The files of a commit that hold all these words. */
  grep(words: string[], commit: string): string[] {
    const search = ['grep', '-z', '-l', '-I', '-w', '-F', '--all-match', ...words.flatMap((word) => ['-e', word])];
    return gitList(this.project, [...search, commit])?.map((entry) => entry.slice(commit.length + 1)) ?? [];
  }

  /** Each object's bytes, by its id or as `COMMIT:./PATH`. Git is started only for those that are not yet read. */
  objects(names: (string | undefined)[]): (Buffer | undefined)[] {
    const wanted = unique(names.flatMap((name) => (name && !this.contents.has(name) ? name : [])));
    for (const [index, bytes] of readObjects(this.project, wanted).entries())
      this.contents.set(wanted[index] ?? '', bytes);
    return names.map((name) => this.contents.get(name ?? ''));
  }

  texts(names: (string | undefined)[]): (string | undefined)[] {
    return this.objects(names).map((bytes) => bytes && this.decode(bytes));
  }

  /** A file's latest committed texts, newest first, for a caller that cannot wait for `changesTo`. */
  versionsOf(path: string, limit: number): string[] {
    const commits = (this.tip() && listCommits(this.project, [`-${limit}`, `${this.tip()}`, '--', path])) || [];
    return this.texts(commits.map(({ id }) => `${id}:./${path}`)).filter((text) => text !== undefined);
  }

  /** Reads old files by their ids, and does not keep them. */
  async blobs(ids: string[]): Promise<(Buffer | undefined)[]> {
    const blobs = await readObjectsAsync(this.project, ids);
    this.isIncomplete ||= blobs.includes(undefined);
    return blobs;
  }

  private readonly load = batched(async (ids: string[]) => {
    for (const [index, bytes] of (await this.blobs(ids)).entries()) this.contents.set(ids[index] ?? '', bytes);
  });

  async blob(id: string): Promise<Buffer | undefined> {
    await this.load(id);
    return this.contents.get(id);
  }

  private readonly onDisk = memoize((path: string) => readSourceIfAny(this.project, path));

  async withTexts(changes: FileChange[]): Promise<TextChange[]> {
    const ids = changes.flatMap(({ before, after, commit }) => [before, commit && after].flatMap((id) => id ?? []));
    await Promise.all(ids.map(this.load));
    return changes.map((change) => {
      const [oldText, newText] = this.texts([change.before, change.commit && change.after]);
      return { ...change, oldText, newText: change.commit || change.deleted ? newText : this.onDisk(change.path) };
    });
  }
}
