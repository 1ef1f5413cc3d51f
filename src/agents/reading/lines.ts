import { isAscii } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { MEBIBYTE } from '../../util/index.ts';
import { type Json, parseObject } from './json.ts';

const NEWLINE = 0x0a;
const FIRST_READ_BYTES = 32 * 1024;
/** These bytes are few enough to be still in the processor's cache when they are decoded. */
const READ_BYTES = 128 * 1024;
// Compressed text can be hundreds of times smaller than what it unpacks to.
const COMPRESSED_READ_BYTES = 4 * 1024;
/** Short lines are decoded together, since each call costs as much as decoding a few kilobytes. */
const DECODED_BYTES = 16 * 1024;
const MAX_LINE_BYTES = 64 * MEBIBYTE;
/** This limits a conversation that is stored as one JSON document, and so cannot be streamed. */
export const MAX_DOCUMENT_MEBIBYTES = 256;

/** A file's bytes, piece by piece. A piece is valid only until the next is asked for. */
function* rawChunks(path: string, firstSize: number, laterSize: number): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    let buffer = Buffer.allocUnsafe(firstSize);
    for (let read = readSync(file, buffer); read > 0; read = readSync(file, buffer)) {
      yield buffer.subarray(0, read);
      if (read === buffer.length && read < laterSize) buffer = Buffer.allocUnsafe(laterSize);
    }
  } finally {
    closeSync(file);
  }
}

function* unpackedChunks(path: string): Generator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new Decompress((data) => ready.push(Buffer.from(data.buffer, data.byteOffset, data.length)));
  for (const chunk of rawChunks(path, COMPRESSED_READ_BYTES, COMPRESSED_READ_BYTES)) {
    stream.push(new Uint8Array(chunk));
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(0), true);
  yield* ready;
}

function chunksOf(path: string, firstSize = FIRST_READ_BYTES): Generator<Buffer> {
  return path.endsWith('.zst') ? unpackedChunks(path) : rawChunks(path, firstSize, READ_BYTES);
}

/**
 * A file's lines, streamed, and unpacked if it ends in `.zst`. A line over 64 MiB comes as a stub that does not parse.
 * `latin1` is several times faster, and enough for finding ASCII ids.
 */
export function* readLines(path: string, encoding: 'utf8' | 'latin1' = 'utf8'): Generator<string> {
  const partial = new PartialLine();
  let isFirst = true;
  for (const chunk of chunksOf(path)) {
    let start = isFirst && chunk[0] === 0xef && chunk[1] === 0xbb ? 3 : 0;
    isFirst &&= chunk.length === 0;
    for (let end = chunk.indexOf(NEWLINE, start); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (partial.length > 0) yield partial.add(chunk.subarray(start, end)).take(encoding);
      else {
        const last = chunk.lastIndexOf(NEWLINE, start + DECODED_BYTES);
        // One wide character would put all of these lines on the slow path.
        const isNarrow = last > end && (encoding === 'latin1' || isAscii(chunk.subarray(start, last)));
        if (isNarrow) end = last;
        const lines = chunk.toString(isNarrow ? 'latin1' : encoding, start, end + 1);
        for (let from = 0, to = 0; from < lines.length; from = to + 1) {
          to = lines.indexOf('\n', from);
          yield lines.slice(from, to);
        }
      }
      start = end + 1;
    }
    partial.add(chunk.subarray(start));
  }
  if (partial.length > 0) yield partial.take(encoding);
}

/** A line that spans reads. One buffer serves them all, since discarded buffers are freed late. */
class PartialLine {
  length = 0;
  private buffer = Buffer.alloc(0);

  add(bytes: Buffer): this {
    const needed = this.length + bytes.length;
    if (needed <= MAX_LINE_BYTES) {
      if (needed > this.buffer.length) this.buffer = Buffer.concat([this.buffer], Math.min(needed * 2, MAX_LINE_BYTES));
      bytes.copy(this.buffer, this.length);
    }
    this.length = needed;
    return this;
  }

  take(encoding: BufferEncoding): string {
    // Node keeps a latin1 string of a megabyte outside the heap, where it too is freed late.
    const decoding = this.length < 1_000_000 ? encoding : 'utf8';
    const line = this.length > MAX_LINE_BYTES ? '{' : this.buffer.toString(decoding, 0, this.length);
    this.length = 0;
    return line;
  }
}

/** The lines that parse, for a quick look that need not report the others. With `marker`, only the lines that hold it. */
export function* readObjects(path: string, marker = ''): Generator<Json> {
  for (const line of readLines(path)) {
    const record = line.includes(marker) && parseObject(line);
    if (record) yield record;
  }
}

/** Whether a file holds some ASCII text. It decodes nothing, and so costs little more than reading. */
export function fileIncludes(path: string, text: string): boolean {
  let previousEnd = '';
  for (const chunk of chunksOf(path)) {
    const seam = previousEnd + chunk.toString('latin1', 0, text.length);
    if (seam.includes(text) || chunk.includes(text)) return true;
    previousEnd = (previousEnd + chunk.toString('latin1', Math.max(0, chunk.length - text.length))).slice(-text.length);
  }
  return false;
}

/** About the first `bytes` of a file. */
export function readStart(path: string, bytes: number): string {
  for (const chunk of chunksOf(path, bytes)) if (chunk.length > 0) return chunk.toString('utf8', 0, bytes);
  return '';
}

/** A file's whole lines, last first, as far as `maxBytes` back from its end or from the byte `before`. */
export function* readLinesBackwards(path: string, maxBytes: number, before = Infinity): Generator<string> {
  const file = openSync(path, 'r');
  try {
    const size = Math.min(fstatSync(file).size, before);
    let partial = Buffer.alloc(0);
    for (let [end, step] = [size, FIRST_READ_BYTES]; end > 0 && size - end < maxBytes; step *= 2) {
      const chunk = Buffer.allocUnsafe(Math.min(end, step, maxBytes - (size - end)));
      end -= chunk.length;
      // The file was truncated during the read.
      if (readSync(file, chunk, 0, chunk.length, end) < chunk.length) return;
      partial = Buffer.concat([chunk, partial]);
      for (let at = partial.lastIndexOf(NEWLINE); at >= 0; at = partial.lastIndexOf(NEWLINE)) {
        yield partial.toString('utf8', at + 1);
        partial = partial.subarray(0, at);
      }
      if (end === 0) yield partial.toString().trimStart();
    }
  } finally {
    closeSync(file);
  }
}
