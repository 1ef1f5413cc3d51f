import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { shortHash } from '../../util/index.ts';
import { CacheFault, CacheFolder } from '../catalog/cache-folder.ts';
import type { Entry } from '../catalog/catalog.ts';
import { readEntry } from '../records/read.ts';
import type { Embedder } from './types.ts';

const BATCH_TEXTS = 16;
const EMBEDDED_CHARS = 2000;
const MAX_FILES = 16;

/** Stores each dimension in one byte, which takes a quarter of the size and moves cosines by less than 0.01. */
function quantize(vector: number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let [dot, squaresA, squaresB] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    const x = a[index] ?? 0;
    const y = b[index] ?? 0;
    dot += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return a.length === b.length ? dot / (Math.sqrt(squaresA * squaresB) || 1) : 0;
}

export async function embedTexts(embedder: Embedder, texts: string[], signal: AbortSignal): Promise<Int8Array[]> {
  const inputs = texts.map((text) => redact(text).slice(0, EMBEDDED_CHARS));
  const vectors = await embedder.embed(inputs, signal);
  if (vectors.length === texts.length) return vectors.map(quantize);
  throw new Error(`${embedder.model} gave ${vectors.length} vectors for ${texts.length} texts`);
}

const keyOf = ({ summary }: Entry): string => summary.fingerprints[0] ?? '';

/** One model's vectors, cached by content. Each file but a transcript has one. */
export class Vectors {
  private readonly cache: CacheFolder;
  private readonly files: string[];
  private readonly byContent = new Map<string, Int8Array>();
  private readonly entries: Entry[];

  constructor(
    private readonly project: Project,
    private readonly embedder: Embedder,
    entries: Entry[],
  ) {
    const model = shortHash(`${embedder.model}\0${embedder.version}`, 12);
    this.entries = entries.filter(keyOf);
    this.cache = new CacheFolder(project, `vectors-${model}`);
    this.files = this.cache.list();
    for (const name of this.files) this.load(name);
  }

  private load(name: string): void {
    try {
      for (const line of this.cache.read(name, 0).toString().split('\n')) {
        const [key = '', base64 = ''] = line.split(' ');
        const bytes = Buffer.from(base64, 'base64');
        this.byContent.set(key, new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
      }
    } catch (error) {
      if (!(error instanceof CacheFault)) throw error;
    }
  }

  of(entry: Entry): Int8Array | undefined {
    return this.byContent.get(keyOf(entry));
  }

  missing(): Entry[] {
    return this.entries.filter((entry) => !this.of(entry));
  }

  /** Embeds what is missing. What is done is kept even if a later batch fails. */
  async complete(nextSignal: () => AbortSignal, progress?: (share: number) => void): Promise<void> {
    const missing = this.missing();
    try {
      for (let start = 0; start < missing.length; start += BATCH_TEXTS) {
        progress?.(start / missing.length);
        const batch = missing.slice(start, start + BATCH_TEXTS);
        const vectors = await embedTexts(
          this.embedder,
          batch.map((entry) => this.textOf(entry)),
          nextSignal(),
        );
        for (const [index, vector] of vectors.entries()) this.byContent.set(keyOf(batch[index] as Entry), vector);
      }
    } finally {
      progress?.(1);
      this.store(missing);
    }
  }

  private textOf(entry: Entry): string {
    const { titled = false, title = '', body = '', facts = [] } = readEntry(this.project, entry) ?? {};
    return [titled && title, body.slice(0, EMBEDDED_CHARS * 2), ...facts].filter(Boolean).join('\n');
  }

  private store(added: Entry[]): void {
    const merging = this.files.length >= MAX_FILES;
    const lines = (merging ? this.entries : added).flatMap((entry) => {
      const vector = this.of(entry);
      return vector ? `${keyOf(entry)} ${Buffer.from(vector).toString('base64')}` : [];
    });
    const stored = added.length > 0 && lines.length > 0 && this.cache.write([lines.join('\n')]);
    if (stored && merging) for (const name of this.files) this.cache.remove(name);
  }
}
