import { setImmediate } from 'node:timers/promises';
import { countWord, languageOf, stripComments } from '../../code/index.ts';
import { sourceText } from '../../git/index.ts';
import { lazy, MEBIBYTE, memoize } from '../../util/index.ts';
import { isUnder } from '../paths.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from './snapshot.ts';
import { WordFinder } from './word-finder.ts';

export interface SourceFile {
  path: string;
  /** The file's text, with its comments blanked. */
  readonly code: string;
  /** The text with its comments, which costs far less. */
  readonly text: string;
}

const TEST =
  /(?:^|\/)(?:tests?|__\w+__|specs?|e2e|mocks?|fixtures?|test-?data)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]*$|Tests?\.\w+$/;
const NOT_CODE = /\.(?:md[cx]?|markdown|svg|min\.js|map|snap)$|(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml)$/i;
/** A name with no extension. `LICENSE` and `Changelog` start with a capital. */
const SCRIPT = /(?:^|\/)[a-z][^./]*$/;
const NOTHING = Buffer.alloc(0);
/** Batches grow as a search goes on: most end early, and each batch of a past commit starts git. */
const BATCH_FILES = { first: 200, most: 2000 };
const BYTES_BETWEEN_PAUSES = 512 * 1024;
const MAX_REMEMBERED_BYTES = 64 * MEBIBYTE;

const mentions = (_path: string, code: string, word: string): boolean => countWord(code, word) > 0;

export const isTest = (path: string): boolean => TEST.test(path);

/** Source and configuration, where a name can be alive. Prose and lock files only repeat names. */
export function isCode(path: string): boolean {
  return !NOT_CODE.test(path) && (languageOf(path, '') !== undefined || SCRIPT.test(path));
}

/** A file's text with its comments blanked; empty when it is not text. */
export function codeIn(path: string, bytes: Buffer): string {
  return stripComments(path, sourceText(bytes) ?? '');
}

/** The text is decoded, and its comments are blanked, when that is first needed. */
export function sourceFile(path: string, bytes: Buffer): SourceFile {
  const text = lazy(() => sourceText(bytes) ?? '');
  const code = lazy(() => stripComments(path, text()));
  return {
    path,
    get text(): string {
      return text();
    },
    get code(): string {
      return code();
    },
  };
}

/** Searches the code for many words in one pass. */
export class CodeSearch {
  private readonly contents = new Map<string, Buffer>();
  private rememberedBytes = 0;
  private readonly paths = lazy(() => {
    const code = this.snapshot.files.filter((path) => this.isSearched(path));
    return { source: code.filter((path) => !isTest(path)), tests: code.filter(isTest) };
  });

  constructor(
    private readonly snapshot: Snapshot,
    private readonly store: string,
  ) {}

  isSearched(path: string): boolean {
    return isCode(path) && !isUnder(this.store, path) && !isUnder('.mex', path);
  }

  /** Returns the words that some file `holds`. By default that is anywhere outside comments. */
  async find(words: Iterable<string>, where: 'source' | 'tests' | string[], holds = mentions): Promise<Set<string>> {
    const found = new Set<string>();
    const finder = new WordFinder(words);
    let sincePause = 0;
    for (const [path, bytes] of this.read(finder.isEmpty ? [] : Array.isArray(where) ? where : this.paths()[where])) {
      const hits = finder.findIn(bytes);
      const code = hits.length > 0 ? codeIn(path, bytes) : '';
      for (const word of hits.filter((hit) => holds(path, code, hit))) {
        found.add(word);
        finder.forget(word);
      }
      if (finder.isEmpty) break;
      sincePause += bytes.length;
      if (sincePause < BYTES_BETWEEN_PAUSES) continue;
      // This pause lets the other checkers take git's answers and ask their next questions.
      await setImmediate();
      sincePause = 0;
    }
    return found;
  }

  /** For each word, every file that holds it, comments included. */
  filesWith(words: string[]): Map<string, SourceFile[]> {
    const finder = new WordFinder(words);
    const found = new Map(words.map((word): [string, SourceFile[]] => [word, []]));
    const { source, tests } = this.paths();
    for (const [path, bytes] of this.read(words.length > 0 ? [...source, ...tests] : [])) {
      const file = lazy(() => sourceFile(path, bytes));
      for (const word of finder.findIn(bytes)) found.get(word)?.push(file());
    }
    return found;
  }

  /** One file's code; empty when it cannot be read. */
  readonly codeOf = memoize((path: string): string => {
    const [file] = this.read([path]);
    return file ? codeIn(...file) : '';
  });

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
