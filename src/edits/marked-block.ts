import { escapeRegExp, newlineOf, normalizeNewlines, UserError } from '../util/index.ts';
import { addedLines } from './added-lines.ts';

/** The two whole lines that enclose mixai's part of someone else's file. */
export interface Markers {
  start: string;
  end: string;
}

export function markdownMarkers(name: string): Markers {
  return { start: `<!-- mixai:${name} -->`, end: `<!-- /mixai:${name} -->` };
}

/** A text without any block that mixai keeps in it. */
export const withoutBlocks = (markdown: string): string =>
  markdown.replace(/<!-- mixai:([\w-]+) -->[\s\S]*?<!-- \/mixai:\1 -->/g, '');

interface Span {
  /** Offsets of the block with its markers and last line ending. */
  from: number;
  to: number;
  inner: string;
}

function findBlock(text: string, markers: Markers, file: string): Span | undefined {
  const linesOf = (marker: string): RegExpExecArray[] => [
    ...text.matchAll(new RegExp(`^${escapeRegExp(marker)}[ \\t]*(?:\\r\\n?|\\n|$)`, 'gm')),
  ];
  const [starts, ends] = [linesOf(markers.start), linesOf(markers.end)];
  const [start, end] = [starts[0], ends[0]];
  if (!start && !end) return undefined;
  if (!start || !end || end.index < start.index || starts.length + ends.length > 2) {
    throw new UserError(
      `${file} must hold the lines "${markers.start}" and "${markers.end}" once each, in that order.`,
      'Nothing was changed. Mend or delete those lines, and run the command again.',
    );
  }
  const inner = normalizeNewlines(text.slice(start.index + start[0].length, end.index)).trim();
  return { from: start.index, to: end.index + end[0].length, inner };
}

/** What stands between the markers. Each function here refuses broken markers, naming `file`. */
export function readMarkedBlock(text: string, markers: Markers, file: string): string | undefined {
  return findBlock(text, markers, file)?.inner;
}

/** Replaces the block where it is, or adds it at the offset `at`, in the file's own line endings. */
export function withMarkedBlock(text: string, markers: Markers, file: string, content: string, at = 0): string {
  const span = findBlock(text, markers, file);
  const inner = content.trim();
  if (span?.inner === inner) return text;
  const newline = newlineOf(text);
  const block = `${markers.start}\n${inner}\n${markers.end}\n`.replaceAll('\n', newline);
  if (span) return text.slice(0, span.from) + block + text.slice(span.to);
  return text.slice(0, at) + block + (at < text.length ? newline : '') + text.slice(at);
}

/** The reverse of adding a block, byte for byte. */
export function withoutMarkedBlock(text: string, markers: Markers, file: string): string {
  const span = findBlock(text, markers, file);
  return span ? text.slice(0, span.from) + text.slice(span.to).replace(/^(?:\r\n?|\n)/, '') : text;
}

/** Puts what a person wrote in the block just below it. Call it before the block is replaced or removed. */
export function moveAddedLinesOut(text: string, markers: Markers, file: string, versions: () => string[]): string {
  const span = findBlock(text, markers, file);
  const added = span && addedLines(span.inner, versions());
  if (!span || !added) return text;
  const [head, rest] = [text.slice(0, span.to), text.slice(span.to)];
  const moved = `${/[\r\n]$/.test(head) ? '' : '\n'}\n${added}\n`;
  return head + moved.replaceAll('\n', newlineOf(text)) + rest;
}
