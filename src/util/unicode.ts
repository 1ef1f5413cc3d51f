import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { lazy } from './collections.ts';
import { UserError } from './errors.ts';

export const NOT_ASCII = /[\u0080-\uffff]/;

/** Unicode classes take milliseconds to parse and are slower to run, so they are compiled on first use. */
export function whenNeeded(source: string, flags: string): () => RegExp {
  return lazy(() => new RegExp(source, flags));
}

/** The WHATWG "decode": UTF-8, or what a byte order mark says. A byte that fits neither becomes U+FFFD. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

function encodeWithMarkOf(saved: Buffer, text: string): Buffer {
  const encoding = getBOMEncoding(saved);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

/** False when decoding loses a byte. Pass `text` if the bytes have been decoded already. */
export function isUnicode(bytes: Buffer, text = decodeText(bytes)): boolean {
  return !text.includes('\uFFFD') || encodeWithMarkOf(bytes, text).equals(bytes);
}

export function notUnicodeError(name: string): UserError {
  return new UserError(
    `${name} is not valid UTF-8 or UTF-16, so mixai cannot read all of it, and will not edit or copy it.`,
    'Save it as UTF-8.',
  );
}

/** Decodes or throws. Use it for text that will be stored or copied, where a lost byte would be lost for good. */
export function decodeWhole(name: string, bytes: Buffer): string {
  const text = decodeText(bytes);
  if (!isUnicode(bytes, text)) throw notUnicodeError(name);
  return text;
}

/** A file's new text, in the encoding that it was saved in. Refuses to change a file that is not valid Unicode. */
export function encodeAsSaved(name: string, saved: Buffer | undefined, text: string): Buffer {
  if (!saved) return Buffer.from(text);
  const old = decodeText(saved);
  if (text === old) return saved;
  if (!isUnicode(saved, old)) throw notUnicodeError(name);
  return encodeWithMarkOf(saved, text);
}
