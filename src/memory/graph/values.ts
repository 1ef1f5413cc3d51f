import { escapeHtml } from '../../markdown/index.ts';
import { savedForm } from '../../secrets/index.ts';
import { shortHash, unlessFailed } from '../../util/index.ts';

/** Matches characters that an editor, git or a terminal would change or hide. */
const FRAGILE = /[^\P{C}\n\u200c\u200d]|[\u2028\u2029]|[^\S\n]$/mu;
const UNSAFE_IN_QUOTES = /[<>→\u2028\u2029\p{Cc}\p{Cf}]/gu;

/** A value as a JSON string, which holds anything on one line and has no markup or arrow of its own. */
export function quote(value: string): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(UNSAFE_IN_QUOTES, (character) => character.split('').map(escapeUnit).join(''));
}

/** A value as markdown: as it is where that reads back exactly, and quoted where it would not. */
export function encodeValue(value: string): string {
  const plain = escapeHtml(value);
  return value && !FRAGILE.test(value) && decodeValue(plain) === value ? plain : quote(value);
}

export function decodeValue(written: string): string {
  const text = written.trim();
  const isQuoted = text.startsWith('"') && text.endsWith('"');
  // Prose that opens and closes with a quotation does not parse.
  const unquoted = isQuoted ? unlessFailed((): string => JSON.parse(text)) : undefined;
  return unquoted ?? text.replaceAll('\\<', '<');
}

export function hashOfParts(...parts: (string | number)[]): string {
  return shortHash(JSON.stringify(parts), 8);
}

/** A name as it is stored. Two names that redaction would make equal stay apart. */
export function storedName(name: string, clean = savedForm(name)): string {
  const lostSomething = clean.split('[redacted').length > name.split('[redacted').length;
  return lostSomething ? `${clean} ${hashOfParts(name)}` : clean;
}
