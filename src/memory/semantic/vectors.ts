import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { shortHash } from '../../util/index.ts';
import { CacheFault, CacheFolder } from '../catalog/cache-folder.ts';
import type { Entry } from '../catalog/catalog.ts';
import { readEntry } from '../records/read.ts';
import { familyOf } from './families.ts';
import { isEmbedded, textsOf } from './texts.ts';
import type { Embedder } from './types.ts';

/** Raise this whenever the same file would give other texts. */
const VERSION = 2;
const BATCH_TEXTS = 8;
const BATCH_TIMEOUT_MS = 120_000;
const EMBEDDED_CHARS = 2000;
const MAX_FILES = 16;
/** An interrupted run loses no more work than this. */
const STORE_EVERY_MS = 5000;
/** No progress bar is shown for so few files. */
const QUIET_FILES = 20;

export interface PassageVector {
  passage: number;
  vector: Int8Array;
}

/** Stores each dimension in one byte, which takes a quarter of the size and moves cosines by less than 0.01. */
function quantize(vector: number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

export async function embedTexts(
  embedder: Embedder,
  role: 'query' | 'document',
  texts: string[],
  signal: AbortSignal,
): Promise<Int8Array[]> {
  const prefix = familyOf(embedder.model)[role];
  const inputs = texts.map((text) => prefix + redact(text).slice(0, EMBEDDED_CHARS));
  const vectors = texts.length > 0 ? await embedder.embed(inputs, signal) : [];
  if (vectors.length === texts.length) return vectors.map(quantize);
  throw new Error(`${embedder.model} gave ${vectors.length} vectors for ${texts.length} texts`);
}

/** A file that is moved or tagged keeps its vectors. */
function keyOf({ summary: { kind, fingerprints, files, questions = [] } }: Entry): string {
  const extras = kind === 'record' ? [...files, ...questions] : [kind];
  return `${fingerprints[0]}${extras.length > 0 ? shortHash(extras.join('\n'), 8) : ''}`;
}

/** One model's vectors of the entries, cached by content. */
export class Vectors {
  private readonly cache: CacheFolder;
  private readonly files: string[];
  private readonly byContent = new Map<string, PassageVector[]>();
  private readonly keys: Map<Entry, string>;

  constructor(
    private readonly project: Project,
    private readonly embedder: Embedder,
    entries: Entry[],
  ) {
    const model = shortHash([VERSION, embedder.model, embedder.version].join('\0'), 12);
    this.keys = new Map(entries.filter(isEmbedded).map((entry) => [entry, keyOf(entry)]));
    this.cache = new CacheFolder(project, `vectors-${model}`);
    this.files = this.cache.list();
    for (const name of this.files) this.load(name);
  }

  /** A line is a file's key, then `PASSAGE:BASE64` for each of its vectors. */
  private load(name: string): void {
    try {
      for (const line of this.cache.read(name, 0).toString().split('\n')) {
        const [key = '', ...items] = line.split(' ');
        const vectors = items.map((item): PassageVector => {
          const { buffer, byteOffset, length } = Buffer.from(item.slice(item.indexOf(':') + 1), 'base64');
          return { passage: Number.parseInt(item, 10), vector: new Int8Array(buffer, byteOffset, length) };
        });
        this.byContent.set(key, vectors);
      }
    } catch (error) {
      if (!(error instanceof CacheFault)) throw error;
    }
  }

  of(entry: Entry): PassageVector[] {
    return this.byContent.get(this.keys.get(entry) ?? '') ?? [];
  }

  missing(): Entry[] {
    return [...this.keys].flatMap(([entry, key]) => (this.byContent.has(key) ? [] : entry));
  }

  /** Embeds what is missing, for about `maxMs`. What is done is kept even if a later batch fails. */
  async complete(maxMs = Infinity): Promise<void> {
    const missing = this.missing();
    const report = (done: number): void => {
      if (missing.length > QUIET_FILES)
        this.project.host.progress?.(
          `Embedding ${missing.length} files with ${this.embedder.model}`,
          done / missing.length,
        );
    };
    const start = performance.now();
    let [done, stored, storedAt] = [0, 0, start];
    try {
      while (done < missing.length && performance.now() - start < maxMs) {
        report(done);
        done += await this.embedFirst(missing.slice(done, done + BATCH_TEXTS), Math.min(maxMs, BATCH_TIMEOUT_MS));
        if (performance.now() - storedAt < STORE_EVERY_MS) continue;
        this.store(missing.slice(stored, done));
        [stored, storedAt] = [done, performance.now()];
      }
    } finally {
      report(missing.length);
      this.store(missing.slice(stored, done));
    }
  }

  /** Embeds as many of the entries as make one batch, and returns their number. */
  private async embedFirst(entries: Entry[], timeoutMs: number): Promise<number> {
    const batch: { entry: Entry; texts?: ReturnType<typeof textsOf> }[] = [];
    const all: string[] = [];
    for (const entry of entries) {
      if (all.length >= BATCH_TEXTS) break;
      const document = readEntry(this.project, entry);
      const texts = document && textsOf(document);
      batch.push({ entry, texts });
      all.push(...(texts ?? []).map(({ text }) => text));
    }
    const vectors = await embedTexts(this.embedder, 'document', all, AbortSignal.timeout(timeoutMs));
    for (const { entry, texts } of batch) {
      const own = texts?.map(({ passage }) => ({ passage, vector: vectors.shift() as Int8Array }));
      if (own) this.byContent.set(keyOf(entry), own);
      else this.keys.delete(entry);
    }
    return batch.length;
  }

  private store(added: Entry[]): void {
    if (added.length === 0) return;
    const merging = this.files.length >= MAX_FILES;
    const lines = (merging ? [...this.keys.keys()] : added).flatMap((entry) => {
      const items = this.byContent
        .get(keyOf(entry))
        ?.map(({ passage, vector }) => `${passage}:${Buffer.from(vector).toString('base64')}`);
      return items ? [keyOf(entry), ...items].join(' ') : [];
    });
    const name = this.cache.write([lines.join('\n')]);
    if (name && merging) for (const merged of this.files.splice(0)) this.cache.remove(merged);
    if (name) this.files.push(name);
  }
}
