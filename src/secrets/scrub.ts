import { memoize, type Place, stripControls, unique } from '../util/index.ts';
import { replaceSecrets } from './detector.ts';
import { findEmails } from './emails.ts';
import { redact, redactWithRepeats } from './redact.ts';
import type { KnownSecrets } from './repeats.ts';

/** These match the neighbours of a folder's path when it is part of a longer one. An escaped newline does not count. */
const LONGER_BEFORE = /(?<!\\(?=n))[\w.~-]$/;
const LONGER_AFTER = /^\.?[\w\u00c0-\u024f-]/;
const SEPARATOR_AND_MORE = /^(?:\/|\\{1,2})(?=[^\s"'`])/;
const FILE_SCHEME = /file:\/\/\/?$/;

/** The ways to write a folder: as it is, with forward slashes, as JSON writes it, and as a URL has it. */
const spellingsOf = memoize((folder: string): string[] => {
  const spellings = namesOf(folder).flatMap((name) => {
    const forward = name.replaceAll('\\', '/');
    // VS Code escapes a drive's colon in a URL.
    return [name, forward, name.replaceAll('\\', '\\\\'), encodeURI(forward), encodeURI(forward).replace(':', '%3A')];
  });
  return unique(spellings);
});

/** macOS takes accents composed or not. A Windows folder also has a long form, and Git Bash calls its drive `/c`. */
function namesOf(folder: string): string[] {
  const [, drive, rest = ''] = /^([a-z]):(.*)/i.exec(folder) ?? [];
  if (!drive) return [folder, folder.normalize('NFC'), folder.normalize('NFD')];
  return [`\\\\?\\${folder}`, folder, `/${drive}${rest.replaceAll('\\', '/')}`];
}

/** Lowercases without changing any offset. Only the Turkish İ would otherwise become two characters. */
const foldCase = (text: string): string => text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

function replaceFolder(text: string, spelling: string, anyCase: boolean, alone: string, asPrefix: string): string {
  const searched = anyCase ? foldCase(text) : text;
  const folder = anyCase ? foldCase(spelling) : spelling;
  let result = '';
  let position = 0;
  for (let index = searched.indexOf(folder); index >= 0; index = searched.indexOf(folder, index + folder.length)) {
    const end = index + folder.length;
    const [before, after] = [text.slice(Math.max(position, index - 8), index), text.slice(end, end + 3)];
    if (index < position || LONGER_BEFORE.test(before) || LONGER_AFTER.test(after)) continue;
    const separator = SEPARATOR_AND_MORE.exec(after)?.[0];
    result +=
      text.slice(position, index - (FILE_SCHEME.exec(before)?.[0].length ?? 0)) + (separator ? asPrefix : alone);
    position = end + (separator?.length ?? (after.startsWith('/') ? 1 : 0));
  }
  return result + text.slice(position);
}

function withoutFolder(text: string, folder: string, alone: string, asPrefix: string): string {
  // The root of a disk is a prefix of everything.
  if (/^(?:\w:)?[\\/]?$/.test(folder)) return text;
  // Windows takes a path in any letter case, and some agents write all of it in lower case.
  const anyCase = /^[a-z]:/i.test(folder);
  return spellingsOf(folder).reduce((rest, spelling) => replaceFolder(rest, spelling, anyCase, alone, asPrefix), text);
}

/** Makes the project's paths relative, and the home folder `~`. */
export function withPortablePaths({ root, host }: Place, text: string): string {
  return withoutFolder(withoutFolder(text, root, '.', ''), host.home, '~', '~/');
}

/** The filter for evidence and prompts: no likely credential, and no path of this machine. */
export function scrub(project: Place, text: string, known?: KnownSecrets): string {
  return withPortablePaths(project, known ? redactWithRepeats(text, known) : redact(text));
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}

/** A copy of `value` in which every string is scrubbed. */
export function scrubDeep<T>(project: Place, value: T, known?: KnownSecrets): T {
  // Most strings repeat, so results are cached until another secret becomes known.
  const scrubberAt = memoize((_knownCount?: number) =>
    memoize((text: string) => scrub(project, stripControls(text), known)),
  );
  return mapStrings(value, (text) => scrubberAt(known?.size)(text));
}

/** Like `scrubDeep`, and without email addresses, for a report that may be posted with nobody reading it first. */
export function scrubForPosting<T>(project: Place, value: T): T {
  return mapStrings(scrubDeep(project, value), (text) => replaceSecrets(text, findEmails(text)));
}
