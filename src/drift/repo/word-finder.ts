import { decodeText } from '../../util/index.ts';

/** The first bytes of the byte order marks. */
const MARK_STARTS = [0xef, 0xfe, 0xff];
const HASH_BITS = 0x3fffffff;
const FILTER_BITS = 0xffff;
const FULL = 255;
/** Looking for this many words one by one is faster than a scan. */
const FEW_WORDS = 6;
/** Keeps the hash for a byte of an identifier, and clears it for any other. */
const KEEP = Int32Array.from({ length: 256 }, (_, byte) =>
  byte >= 128 || /\w/.test(String.fromCharCode(byte)) ? HASH_BITS : 0,
);

const isWordByte = (byte = 0): boolean => KEEP[byte] !== 0;

interface Wanted {
  word: string;
  bytes: Buffer;
  /** The offset at which the word's first identifier ends. */
  headEnd: number;
}

function headOf(bytes: Buffer): { hash: number; headEnd: number } {
  let [hash, headEnd] = [0, bytes.findIndex(isWordByte)];
  for (; isWordByte(bytes[headEnd]); headEnd++) hash = (Math.imul(hash, 31) + (bytes[headEnd] ?? 0)) & HASH_BITS;
  return { hash, headEnd };
}

/** The hash and end of each identifier that passes the filter. The filter is tested first, as that branches less. */
function scan(text: Buffer, filter: Uint8Array): number[] {
  const hits: number[] = [];
  const [keep, length] = [KEEP, text.length];
  let hash = 0;
  for (let index = 0; index < length; index++) {
    const byte = text[index] as number;
    hash = (Math.imul(hash, 31) + byte) & (keep[byte] as number);
    if (filter[hash & FILTER_BITS] !== 0 && !isWordByte(text[index + 1])) hits.push(hash, index + 1);
  }
  return hits;
}

function standsAt(text: Buffer, start: number, word: Buffer): boolean {
  for (let index = 0; index < word.length; index++) if (text[start + index] !== word[index]) return false;
  const runsOn = isWordByte(word.at(-1)) && isWordByte(text[start + word.length]);
  return !runsOn && !(isWordByte(word[0]) && isWordByte(text[start - 1]));
}

function holds(text: Buffer, word: Buffer): boolean {
  let start = text.indexOf(word);
  while (start >= 0 && !standsAt(text, start, word)) start = text.indexOf(word, start + 1);
  return start >= 0;
}

/**
 * Finds any of many words in a file, but not inside a longer identifier. A regular expression slows with each
 * alternative; this hashes each identifier once, so a thousand words cost as much as one, and nothing is decoded.
 */
export class WordFinder {
  /** How many of the hashes end in these bits. A count that saturates is never decremented. */
  private readonly filter = new Uint8Array(FILTER_BITS + 1);
  /** Each word under the hash of its first identifier. */
  private readonly byHash = new Map<number, Wanted[]>();

  constructor(words: Iterable<string>) {
    for (const word of new Set(words)) {
      const bytes = Buffer.from(word);
      const { hash, headEnd } = headOf(bytes);
      if (headEnd < 0) continue;
      if (!this.byHash.has(hash)) this.count(hash, 1);
      this.byHash.set(hash, [...(this.byHash.get(hash) ?? []), { word, bytes, headEnd }]);
    }
  }

  get isEmpty(): boolean {
    return this.byHash.size === 0;
  }

  /** Stops looking for a word. The common ones are found first, and would cost the most in every later file. */
  forget(word: string): void {
    const { hash } = headOf(Buffer.from(word));
    const others = this.byHash.get(hash)?.filter((wanted) => wanted.word !== word) ?? [];
    if (others.length > 0) this.byHash.set(hash, others);
    else if (this.byHash.delete(hash)) this.count(hash, -1);
  }

  findIn(content: Buffer): string[] {
    const text = MARK_STARTS.includes(content[0] ?? 0) ? Buffer.from(decodeText(content)) : content;
    if (this.byHash.size <= FEW_WORDS)
      return [...this.byHash.values()].flat().flatMap(({ word, bytes }) => (holds(text, bytes) ? word : []));
    const found = new Set<string>();
    const hits = scan(text, this.filter);
    for (let index = 0; index < hits.length; index += 2) {
      for (const { word, bytes, headEnd } of this.byHash.get(hits[index] ?? 0) ?? []) {
        if (!found.has(word) && standsAt(text, (hits[index + 1] ?? 0) - headEnd, bytes)) found.add(word);
      }
    }
    return [...found];
  }

  private count(hash: number, change: 1 | -1): void {
    const count = this.filter[hash & FILTER_BITS] ?? 0;
    if (count < FULL) this.filter[hash & FILTER_BITS] = count + change;
  }
}
