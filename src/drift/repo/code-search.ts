import { setImmediate } from 'node:timers/promises';
import { countWord, languageOf, stripComments } from '../../code/index.ts';
import { batched, sourceText } from '../../git/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { groupBy, lazy, MEBIBYTE, memoize, shortHash, unique } from '../../util/index.ts';
import { isUnder } from '../paths.ts';
import { SearchCache } from './search-cache.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from './snapshot.ts';
import { WordFinder } from './word-finder.ts';

const TEST =
  /(?:^|\/)(?:tests?|__\w+__|specs?|e2e|mocks?|fixtures?|test-?data)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]*$|Tests?\.\w+$/;
const NOT_CODE = /\.(?:md[cx]?|markdown|svg|min\.js|map|snap)$|(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml)$/i;
/** Matches a script with no extension. A capital excludes files such as `LICENSE` and `Changelog`. */
const SCRIPT = /(?:^|\/)[a-z][^./]*$/;
const NOTHING = Buffer.alloc(0);
/** Batches grow as a search goes on: most end early, and each batch of a past commit starts git. */
const BATCH_FILES = { first: 200, most: 2000 };
const BYTES_BETWEEN_PAUSES = 64 * 1024;
const DECODED_AHEAD_BYTES = 512 * 1024;
const MAX_REMEMBERED_BYTES = 64 * MEBIBYTE;

/** An extra test for a file that has a word. Results are cached under `name`, so `passes` must read nothing else. */
export interface WordTest {
  name: string;
  passes(file: SourceFile, word: string): boolean;
}

const MENTIONS: WordTest = { name: 'mentions', passes: ({ code }, word) => countWord(code, word) > 0 };

export const isTest = (path: string): boolean => TEST.test(path);

/** True for source and configuration, where a name can be in use. Prose and lock files only repeat names. */
export function isCode(path: string): boolean {
  return !NOT_CODE.test(path) && (languageOf(path, '') !== undefined || SCRIPT.test(path));
}

/** The file is read and decoded, and its comments are blanked, when that is first needed. */
export class SourceFile {
  private decoded?: string;
  private blanked?: string;

  constructor(
    readonly path: string,
    private readonly read: () => Buffer,
  ) {}

  /** The text with its comments, which costs far less than `code`. It is empty for a file that is not text. */
  get text(): string {
    this.decoded ??= sourceText(this.read()) ?? '';
    return this.decoded;
  }

  /** The text with its comments blanked. */
  get code(): string {
    this.blanked ??= stripComments(this.path, this.text);
    return this.blanked;
  }
}

/** Searches the code for many words in one pass. */
export class CodeSearch {
  readonly cache: SearchCache;
  private readonly store: string;
  private readonly contents = new Map<string, Buffer>();
  private rememberedBytes = 0;
  private readonly files = new Map<string, SourceFile>();
  private readonly paths = lazy(() => {
    const groups = groupBy(this.snapshot.files.filter(this.isSearched), isTest);
    const [source = [], tests = []] = [groups.get(false), groups.get(true)];
    return { source, tests, all: [...source, ...tests] };
  });
  private readonly ranks = lazy(() => new Map(this.paths().all.map((path, index) => [path, index])));

  constructor(
    project: Project,
    private readonly snapshot: Snapshot,
  ) {
    this.store = projectPath(project, project.store);
    this.cache = new SearchCache(project, snapshot);
  }

  readonly isSearched = memoize((path: string) => isCode(path) && !isUnder(this.store, path) && !isUnder('.mex', path));

  /** Returns the words for which some file passes the test. By default they may stand anywhere outside comments. */
  async find(words: Iterable<string>, where: 'source' | 'tests' | string[], test = MENTIONS): Promise<Set<string>> {
    const found = await this.search(unique(words), where, test);
    return new Set([...found].flatMap(([word, paths]) => (paths.length > 0 ? word : [])));
  }

  private readonly holders = batched((words: string[]) => this.search(words, 'all'));

  /** The source and configuration files, tests last, that hold a word, if only in a comment, and pass the test. */
  async filesWith(word: string, test?: WordTest): Promise<SourceFile[]> {
    const files = await this.allFilesWith(word);
    if (!test) return files;
    const { run, paths, keep } = this.cache.recall([test.name, word]);
    const passed = new Set(paths);
    const passing = files.filter((file) =>
      this.cache.changedIn(file.path) > run ? test.passes(file, word) : passed.has(file.path),
    );
    keep(passing.map(({ path }) => path));
    return passing;
  }

  private readonly allFilesWith = memoize(async (word: string) => {
    const paths = (await this.holders(word)).get(word) ?? [];
    const rankOf = (path: string): number => this.ranks().get(path) ?? 0;
    return paths.toSorted((a, b) => rankOf(a) - rankOf(b)).map((path) => this.fileAt(path));
  });

  /** Reads the files with which a search will begin, and pauses after each. Nearly all of the first will be decoded. */
  *readAhead(): Generator<unknown> {
    const first = this.paths().all.slice(0, BATCH_FILES.most);
    let bytesSoFar = 0;
    for (const [path, bytes] of this.read(first.filter((path) => this.cache.isNew(path)))) {
      bytesSoFar += bytes.length;
      yield bytesSoFar < DECODED_AHEAD_BYTES && this.fileAt(path, bytes).code;
    }
  }

  /** One file's code; empty when it cannot be read. */
  readonly codeOf = (path: string): string => this.fileAt(path).code;

  /** For each word the files that hold it, or with a test, one file that passes. */
  private async search(
    words: string[],
    where: 'source' | 'tests' | 'all' | string[],
    test?: WordTest,
  ): Promise<Map<string, string[]>> {
    const found = new Map<string, string[]>();
    if (words.length === 0) return found;
    const { cache } = this;
    const [scope, among] = Array.isArray(where)
      ? [shortHash(where.join('\0'), 16), where]
      : [where, this.paths()[where]];
    const questions = words.map((word) => {
      const { run, paths, keep } = cache.recall([scope, test?.name, word]);
      const unchanged = paths.filter((path) => cache.changedIn(path) <= run);
      found.set(word, unchanged);
      // If the one file that passed has changed, nothing is known about the other files.
      return {
        word,
        keep,
        run: !test || paths.length === 0 ? run : unchanged.length > 0 ? Number.POSITIVE_INFINITY : 0,
      };
    });
    for (const [run, group] of groupBy(questions, (question) => question.run)) {
      const finder = new WordFinder(group.map(({ word }) => word));
      // A file that was just edited most likely still passes, so it is tried first.
      const changed = among
        .filter((path) => cache.changedIn(path) > run)
        .sort((a, b) => cache.changedIn(b) - cache.changedIn(a));
      let sincePause = 0;
      for (const [path, bytes] of this.read(changed)) {
        for (const word of finder.findIn(bytes)) {
          const file = this.fileAt(path, bytes);
          if (test && !test.passes(file, word)) continue;
          found.get(word)?.push(path);
          if (test) finder.forget(word);
        }
        if (finder.isEmpty) break;
        sincePause += bytes.length;
        if (sincePause < BYTES_BETWEEN_PAUSES) continue;
        // This pause lets the other checkers take git's answers and ask their next questions.
        await setImmediate();
        sincePause = 0;
      }
    }
    for (const { word, keep } of questions) keep(found.get(word) ?? []);
    return found;
  }

  private fileAt(path: string, bytes?: Buffer): SourceFile {
    const file = this.files.get(path) ?? new SourceFile(path, () => bytes ?? [...this.read([path])][0]?.[1] ?? NOTHING);
    this.files.set(path, file);
    return file;
  }

  private *read(paths: string[]): Generator<[path: string, bytes: Buffer]> {
    for (let done = 0; done < paths.length; ) {
      const batch = paths.slice(done, done + Math.min(BATCH_FILES.most, BATCH_FILES.first + Math.floor(done / 8)));
      done += batch.length;
      const unread = batch.filter((path) => !this.contents.has(path));
      const fresh = new Map<string, Buffer>();
      for (const [index, content] of this.snapshot.readBytes(unread, MAX_SOURCE_BYTES * 2).entries()) {
        const bytes = Buffer.isBuffer(content) ? content : NOTHING;
        this.rememberedBytes += bytes.length;
        (this.rememberedBytes < MAX_REMEMBERED_BYTES ? this.contents : fresh).set(unread[index] ?? '', bytes);
      }
      for (const path of batch) yield [path, this.contents.get(path) ?? fresh.get(path) ?? NOTHING];
    }
  }
}
