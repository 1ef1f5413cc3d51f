import { MEBIBYTE, memoize, unique } from '../util/index.ts';
import { batched } from './batched.ts';
import type { FileChange } from './commit.ts';
import { CAT_FILE, readObjects, splitObjects } from './objects.ts';
import { GitPipe } from './pipe.ts';
import type { Checkout } from './repository.ts';
import { countLines } from './similarity.ts';
import { readSourceIfAny, sourceText } from './sources.ts';

/** A change with the file's text on both sides, where that can be read. */
export interface TextChange extends FileChange {
  oldText?: string;
  newText?: string;
}

const MAX_KEPT_BYTES = 32 * MEBIBYTE;

/** What files held in the past. */
export class Contents {
  private readonly known = new Map<string, Buffer | undefined>();
  /** Many trees share a blob, which is decoded once. */
  readonly decode = memoize(sourceText);
  /** A folder's move compares each of its files with the same candidates. */
  readonly linesOf = memoize(countLines);
  private keptBytes = 0;
  readonly pipe: GitPipe;

  /** `noteGap` is called when the clone lacks a file that was asked for by its id. */
  constructor(
    private readonly project: Checkout,
    private readonly noteGap: () => void,
  ) {
    this.pipe = new GitPipe(project, CAT_FILE);
  }

  /** Each object's bytes, by its id or as `COMMIT:./PATH`. Git is started only for those that are not yet read. */
  objects(names: (string | undefined)[]): (Buffer | undefined)[] {
    const wanted = unique(names.flatMap((name) => (name && !this.known.has(name) ? name : [])));
    for (const [index, bytes] of readObjects(this.project, wanted).entries())
      this.known.set(wanted[index] ?? '', bytes);
    return names.map((name) => this.known.get(name ?? ''));
  }

  texts(names: (string | undefined)[]): (string | undefined)[] {
    return this.objects(names).map((bytes) => bytes && this.decode(bytes));
  }

  /** Reads old files by their ids. The first are kept, since the next search of the past mostly reads the same. */
  async blobs(ids: string[]): Promise<(Buffer | undefined)[]> {
    const wanted = ids.filter((id) => !this.known.get(id));
    const output = wanted.length > 0 ? await this.pipe.ask(wanted) : Buffer.alloc(0);
    const fresh = new Map(splitObjects(output, wanted).map((bytes, index) => [wanted[index] ?? '', bytes]));
    this.keptBytes += output.length;
    if (this.keptBytes < MAX_KEPT_BYTES) for (const [id, bytes] of fresh) this.known.set(id, bytes);
    const blobs = ids.map((id) => fresh.get(id) ?? this.known.get(id));
    if (blobs.includes(undefined)) this.noteGap();
    return blobs;
  }

  private readonly load = batched(async (ids: string[]) => {
    for (const [index, bytes] of (await this.blobs(ids)).entries()) this.known.set(ids[index] ?? '', bytes);
  });

  async blob(id: string): Promise<Buffer | undefined> {
    await this.load(id);
    return this.known.get(id);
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
