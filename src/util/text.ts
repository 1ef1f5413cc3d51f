export function normalizeNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these patterns exist to find control characters
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;
const CONTROL_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

/** Removes terminal escapes, control characters and direction overrides. Tabs and newlines stay. */
export function stripControls(text: string): string {
  return normalizeNewlines(text).replace(ESCAPE_SEQUENCE, '').replace(CONTROL_CHARACTER, '');
}

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** At most `maxChars` characters, cut at a word where one is near, ending in an ellipsis if cut. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = text.slice(0, Math.max(0, maxChars - 1)).replace(/[\ud800-\udbff]$/, '');
  const lastSpace = Math.max(head.lastIndexOf(' '), head.lastIndexOf('\n'));
  return `${(lastSpace > head.length * 0.8 ? head.slice(0, lastSpace) : head).trimEnd()}…`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** A pattern that matches exactly this text, with or without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** An ISO time to the minute, as in `2026-03-25 09:14`. It is still UTC. */
export function minuteOf(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

/** A local time, with its day unless that is today. */
export function clockTime(iso: string, now: Date): string {
  const date = new Date(iso);
  const time = date.toTimeString().slice(0, 5);
  return date.toDateString() === now.toDateString() ? time : `${date.toDateString().slice(0, 10)} ${time}`;
}

/** The line ending that a text uses first. */
export function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

/** Gives one spelling to a name, in whatever case it is typed, and whether or not its accents are composed. */
export function foldCase(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

/** A text's words in lower case with one space between them, so that punctuation does not tell two texts apart. */
export function bareWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** The first `limit` items and, if there are others, one that says so. */
export function limitList(items: string[], limit: number, more: (count: number) => string): string[] {
  return items.length > limit ? [...items.slice(0, limit), more(items.length - limit)] : items;
}

/** A markdown list. An item's further lines are indented, so that they stay in it. */
export const bulletList = (items: string[]): string =>
  items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');

/** The lines from the first that fit in a budget. By default that counts characters, with each line's ending. */
export function linesWithin(
  lines: string[],
  budget: number,
  costOf = (line: string): number => line.length + 1,
): string[] {
  let room = budget;
  return lines.filter((line) => {
    room -= costOf(line);
    return room >= 0;
  });
}

/** The items of a flag or an argument that may be repeated, and may hold a list each time. */
export function splitLists(lists: string[], separator: RegExp | string = /[\s,]/): string[] {
  return lists.flatMap((list) => list.split(separator).flatMap((item) => item.trim() || []));
}

/** A part of a message, which is left out when it is false, undefined or empty. */
type OptionalText = string | false | undefined;

export const joinLines = (lines: OptionalText[]): string => lines.filter(Boolean).join('\n');
export const joinParagraphs = (paragraphs: OptionalText[]): string => paragraphs.filter(Boolean).join('\n\n');

/** The line that holds an offset, counted from 1. */
export const lineNumberAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

type Range = { start: number; end: number };

/** Replaces each range of a text. The ranges must be in order and not overlap. */
export function replaceRanges<T extends Range>(text: string, ranges: T[], replace: (range: T) => string): string {
  let result = '';
  let position = 0;
  for (const range of ranges) {
    result += text.slice(position, range.start) + replace(range);
    position = range.end;
  }
  return result + text.slice(position);
}

/** The text with spaces in place of the ranges. Every offset and line break stays where it was. */
export function blankOut(text: string, ranges: Range[]): string {
  return replaceRanges(text, ranges, ({ start, end }) =>
    text.slice(start, end).replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length)),
  );
}
