import { batched, type FileChange, type History } from '../../git/index.ts';
import { groupBy, lazy, memoize, unique } from '../../util/index.ts';
import { isForeign } from '../paths.ts';
import { type CodeSearch, SourceFile } from './code-search.ts';
import { type Manifest, manifestKind, parseManifest } from './manifests/manifest.ts';
import { PathIndex } from './path-index.ts';
import { MAX_SOURCE_BYTES } from './snapshot.ts';
import { WordFinder } from './word-finder.ts';

const BLOBS_AT_ONCE = 2000;

/** The part of `Repo` that the trees are made from. */
export interface Today {
  files: PathIndex;
  history: History;
  code: CodeSearch;
  manifests(): Manifest[];
  read(path: string): string | undefined;
}

/** For each path that differs from today's, the id of its content; undefined where there was no such file. */
type Differences = Map<string, string | undefined>;

type PathTest = (path: string) => boolean;

const anyPath: PathTest = () => true;

/**
 * The project's files at one moment: today, or at a commit. A past tree is today's with the differences laid over it,
 * so only what has changed is read from git. What is asked in one turn, of any number of trees, shares a call.
 */
export class Tree {
  /** True once an answer has needed content that this clone lacks. */
  lacksContent = false;

  constructor(
    private readonly trees: Trees,
    readonly differences: Differences,
  ) {}

  private readonly index = lazy(() => {
    const { files } = this.trees.repo;
    if (this.differences.size === 0) return files;
    const others = [...this.differences].flatMap(([path, id]) => (id ? path : []));
    return new PathIndex([...files.files.filter((path) => !this.differences.has(path)), ...others]);
  });

  get files(): PathIndex {
    return this.index();
  }

  /** A file's text; undefined when there is no such file, or it cannot be read. */
  async read(path: string): Promise<string | undefined> {
    if (!this.differences.has(path)) return this.trees.readToday(path);
    const id = this.differences.get(path);
    const bytes = id ? await this.trees.repo.history.contents.blob(id) : undefined;
    this.lacksContent ||= id !== undefined && !bytes;
    return bytes && bytes.length <= MAX_SOURCE_BYTES ? this.trees.repo.history.contents.decode(bytes) : undefined;
  }

  readonly manifests = lazy(async (): Promise<Manifest[]> => {
    const changed = [...this.differences.keys()].filter(manifestKind).map(async (path) => {
      const text = await this.read(path);
      return text === undefined ? [] : this.trees.manifestOf(path)(text);
    });
    const same = this.trees.repo.manifests().filter(({ path }) => !this.differences.has(path));
    return [...same, ...(await Promise.all(changed)).flat()];
  });

  /**
   * The code files that held a word, and have changed or gone since. Use it only for what no file holds today.
   * Git reads only the files that `isWanted` takes.
   */
  async changedFilesWith(word: string, isWanted: PathTest = anyPath): Promise<SourceFile[]> {
    const found = (await this.trees.searchPast({ tree: this, word, isWanted })).get(word) ?? [];
    return found.flatMap(({ id, file }) => (this.differences.get(file.path) === id && isWanted(file.path) ? file : []));
  }
}

/** Makes trees, and does the reading that they share. */
export class Trees {
  readonly today = new Tree(this, new Map());
  readonly readToday = memoize((path: string) => this.repo.read(path));
  readonly manifestOf = memoize((path: string) => memoize((text: string) => parseManifest(path, text)));

  constructor(readonly repo: Today) {}

  private readonly uncommitted = lazy(() => {
    const { history } = this.repo;
    return versionsBefore([...history.untracked(), ...history.uncommitted()]);
  });

  readonly at = memoize(async (commit: string): Promise<Tree> => {
    const changes = await this.repo.history.differencesAt(commit);
    return new Tree(
      this,
      new Map([...this.uncommitted(), ...changes.map(({ path, after }) => [path, after] as const)]),
    );
  });

  /** The tree that a commit started from. */
  readonly before = memoize(async (commit: string): Promise<Tree> => {
    const [tree, changes] = await Promise.all([this.at(commit), this.repo.history.changesIn(commit)]);
    return new Tree(this, new Map([...tree.differences, ...versionsBefore(changes)]));
  });

  private readonly isSearched = memoize((path: string) => this.repo.code.isSearched(path) && !isForeign(path));

  readonly searchPast = batched(async (questions: { tree: Tree; word: string; isWanted: PathTest }[]) => {
    const asking = groupBy(questions, ({ tree }) => tree);
    const pathsOf = new Map<string, Set<string>>();
    for (const [{ differences }, own] of asking) {
      const tests = unique(own.map(({ isWanted }) => isWanted));
      for (const [path, id] of differences) {
        if (!id || pathsOf.get(id)?.has(path) || !this.isSearched(path) || !tests.some((test) => test(path))) continue;
        pathsOf.set(id, (pathsOf.get(id) ?? new Set<string>()).add(path));
      }
    }
    const words = unique(questions.map(({ word }) => word));
    const finder = new WordFinder(words);
    const found = new Map(words.map((word): [string, { id: string; file: SourceFile }[]] => [word, []]));
    for await (const [id, bytes] of readAhead(this.repo.history, [...pathsOf.keys()])) {
      const hits = bytes && bytes.length <= MAX_SOURCE_BYTES ? finder.findIn(bytes) : [];
      // A copy lets the rest of the batch be freed.
      const copy = bytes && hits.length > 0 ? Buffer.from(bytes) : undefined;
      for (const path of pathsOf.get(id) ?? []) {
        if (!bytes) for (const tree of asking.keys()) tree.lacksContent ||= tree.differences.get(path) === id;
        if (!copy) continue;
        const file = new SourceFile(path, () => copy);
        for (const word of hits) found.get(word)?.push({ id, file });
      }
    }
    return found;
  });
}

const versionsBefore = (changes: FileChange[]): Differences =>
  new Map(changes.map(({ path, before }) => [path, before]));

/** Git unpacks the next batch while this one is searched. */
async function* readAhead(history: History, ids: string[]): AsyncGenerator<[string, Buffer | undefined]> {
  const batchAt = (first: number): Promise<(Buffer | undefined)[]> =>
    history.contents.blobs(ids.slice(first, first + BLOBS_AT_ONCE));
  for (let first = 0, next = batchAt(0); first < ids.length; first += BLOBS_AT_ONCE) {
    const blobs = await next;
    next = batchAt(first + BLOBS_AT_ONCE);
    for (const [index, bytes] of blobs.entries()) yield [ids[first + index] ?? '', bytes];
  }
}
