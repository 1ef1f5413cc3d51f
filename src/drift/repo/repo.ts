import { CodeView } from '../../code/index.ts';
import { type Commit, followPath, type History, type PathMove } from '../../git/index.ts';
import { journalCache, type Project } from '../../project/index.ts';
import { lazy, memoize, unique } from '../../util/index.ts';
import type { PathClaim } from '../claims/claim.ts';
import { PageCache } from '../pages/cache.ts';
import { fragmentsIn } from '../pages/page.ts';
import { folderOf, foldersUpFrom, joinPath, leavesProject } from '../paths.ts';
import { CodeSearch } from './code-search.ts';
import { ignoreRules } from './ignore-rules.ts';
import { readingsOf } from './locate.ts';
import { readManifests } from './manifests/manifest.ts';
import { PageHistory } from './page-history.ts';
import { Past } from './past.ts';
import { PathIndex } from './path-index.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from './snapshot.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
/** Tools make these folders in any project, whether or not the ignore rules say so. */
const ALWAYS_GENERATED = /(?:^|\/)(?:node_modules|\.git|\.venv|__pycache__)(?:\/|$)/;

/** The project as checkers see it: its files, manifests, code and history. */
export class Repo {
  readonly files: PathIndex;
  readonly history: History;
  readonly pageHistory: PageHistory;
  readonly view: CodeView;
  readonly code: CodeSearch;
  readonly pageCache: PageCache;
  readonly past: Past;
  readonly manifests = lazy(() => readManifests(this.snapshot));
  private readonly rulesIn = memoize((folder: string) => ignoreRules(this.read(joinPath(folder, '.gitignore')) ?? ''));

  /** `pagePaths` count as files even where git ignores them, as it does a private store. `base` is that of `--since`. */
  constructor(
    private readonly project: Project,
    readonly snapshot: Snapshot,
    pagePaths: string[],
    base?: string,
  ) {
    this.view = new CodeView(project, { commit: snapshot.commit, untracked: snapshot.untracked });
    this.history = this.view.history;
    this.pageHistory = new PageHistory(this.history, pagePaths);
    this.pageCache = new PageCache(project);
    this.files = new PathIndex(unique([...snapshot.files, ...(snapshot.outside ?? []), ...pagePaths]));
    this.code = new CodeSearch(project, snapshot);
    this.past = new Past(project, this, base);
  }

  /** Starts git's long walks, so that they run while the pages are parsed. */
  startWalks(): void {
    this.history.loadDeletions(this.snapshot.commit ? undefined : journalCache(this.project, 'cache/deletions.jsonl'));
    void this.pageHistory.edits();
  }

  /** Does what nearly every first check needs, one short step at a time, in the time that it waits for its pages. */
  *prepare(): Generator<unknown> {
    for (const step of this.history.preparations()) yield step();
    yield this.manifests();
    yield* this.code.readAhead();
  }

  read(path: string): string | undefined {
    const [text] = this.files.has(path) ? this.snapshot.read([path], MAX_SOURCE_BYTES) : [];
    return typeof text === 'string' ? text : undefined;
  }

  /** The file or folder that the claim names, when a reading finds one. */
  resolve(claim: PathClaim): string | undefined {
    return readingsOf(claim, this.files).find(({ path }) => this.files.has(path))?.path;
  }

  /** True where git cannot say whether the path exists: it is ignored, or lies under a link or a submodule. */
  isHiddenFromGit(path: string): boolean {
    if (leavesProject(path) || !path) return false;
    const folders = foldersUpFrom(folderOf(path));
    if (ALWAYS_GENERATED.test(path) || folders.some((folder) => this.snapshot.opaque.has(folder))) return true;
    return folders.some((folder) => this.rulesIn(folder)(folder ? path.slice(folder.length + 1) : path));
  }

  /** What became of each of these files and folders that was deleted. */
  async follow(paths: string[]): Promise<Map<string, PathMove | undefined>> {
    const exists = (path: string): boolean => this.files.has(path);
    const missing = unique(paths).filter((path) => !exists(path));
    const moves = await Promise.all(missing.map((path) => followPath(this.history, path, exists)));
    return new Map(missing.map((path, index) => [path, moves[index]]));
  }

  isLink(path: string): boolean {
    return this.snapshot.opaque.has(path);
  }

  /** The fragments that lead somewhere in a markdown file. Undefined when it cannot be read. */
  readonly fragmentsIn = memoize((path: string): Set<string> | undefined => {
    const text = this.read(path);
    return text === undefined ? undefined : fragmentsIn(text, this.pageCache.parse);
  });

  /** "in abc1234, 3 March", for a message. */
  when(commit: Commit | undefined): string {
    if (!commit) return 'in the working tree';
    const date = new Date(commit.time);
    const year = date.getUTCFullYear() === this.project.host.now().getUTCFullYear() ? '' : ` ${date.getUTCFullYear()}`;
    return `in ${commit.id.slice(0, 7)}, ${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}${year}`;
  }
}

/** Gives `work` a view of the project, and ends the git processes behind it afterwards. */
export async function withRepo<T>(
  project: Project,
  snapshot: Snapshot,
  pages: { path: string }[],
  work: (repo: Repo) => Promise<T>,
  base?: string,
): Promise<T> {
  const repo = new Repo(
    project,
    snapshot,
    pages.map(({ path }) => path),
    base,
  );
  try {
    return await work(repo);
  } finally {
    repo.history.close();
    repo.pageCache.save();
    repo.past.save();
    repo.code.cache.save();
  }
}
