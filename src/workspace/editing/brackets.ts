import { newlineOf } from '../../util/index.ts';
import { indentAt, lineStart, type Span, splice } from './syntax.ts';

/** An object or a list of JSON, or an inline one of TOML: entries and commas between brackets. */
export interface Brackets extends Span {
  entries: Span[];
}

/** Writes an entry for a line of its own with this indentation, or with none, for the middle of a line. */
export type RenderEntry = (indent: string | undefined) => string;

interface Gap {
  comma?: Span;
  hasComment: boolean;
  endsInLineComment: boolean;
}

const COMMA_OR_COMMENT = /,|(?:\/\/|#)[^\r\n]*|\/\*[\s\S]*?\*\//g;

/** What stands before the entry at `index`, or after the last one: only space, comments and a comma can. */
function gapBefore(text: string, { from, to, entries }: Brackets, index: number): Gap {
  const start = entries[index - 1]?.to ?? from + 1;
  const found = [...text.slice(start, entries[index]?.from ?? to - 1).matchAll(COMMA_OR_COMMENT)];
  const comma = found.find(([token]) => token === ',');
  return {
    comma: comma && { from: start + comma.index, to: start + comma.index + 1 },
    hasComment: found.some(([token]) => token !== ','),
    endsInLineComment: /^(?:\/\/|#)/.test(found.at(-1)?.[0] ?? ''),
  };
}

const spaceStart = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

/** Adds an entry after the others, laid out like them. `step` is one level of the file's indentation. */
export function appendEntry(text: string, brackets: Brackets, step: string | undefined, render: RenderEntry): string {
  const { from, to, entries } = brackets;
  const last = entries.at(-1);
  const { comma, hasComment, endsInLineComment } = gapBefore(text, brackets, entries.length);
  const newline = newlineOf(text);
  const outer = indentAt(text, from);
  const end = spaceStart(text, to - 1);
  if (!last && !hasComment) {
    const inner =
      step === undefined ? render(undefined) : `${newline}${outer}${step}${render(outer + step)}${newline}${outer}`;
    return splice(text, { from: from + 1, to: to - 1 }, inner);
  }
  const lined = entries.findLast((entry) => startsLine(text, entry.from));
  const indent = lined ? indentAt(text, lined.from) : endsInLineComment ? outer + (step ?? '  ') : undefined;
  const isTight = step === undefined && /[:,]\S/.test(text.slice(from, to)) && !/[:,] /.test(text.slice(from, to));
  const space = indent === undefined ? (isTight ? '' : ' ') : newline + indent;
  const added = splice(text, { from: end, to: end }, `${space}${render(indent)}${comma ? ',' : ''}`);
  return last && !comma ? splice(added, { from: last.to, to: last.to }, ',') : added;
}

/** The reverse of `appendEntry`, for any entry. Comments beside it stay. */
export function removeEntry(text: string, brackets: Brackets, index: number): string {
  const entry = brackets.entries[index];
  if (!entry) return text;
  const before = gapBefore(text, brackets, index);
  const after = gapBefore(text, brackets, index + 1);
  const end = after.comma?.from === entry.to ? after.comma.to : entry.to;
  const [restOfLine = '', spaceAfter = ''] = /^([ \t]*)[^\r\n]*/.exec(text.slice(end)) ?? [];
  const isFollowed = restOfLine.trim() !== '';
  const closesBrackets = end + spaceAfter.length === brackets.to - 1;
  // What follows on the line takes the entry's place: on the line above, a comment could swallow it.
  const keepsPlace =
    isFollowed && (closesBrackets ? before.endsInLineComment : index === 0 || startsLine(text, entry.from));
  const cut = keepsPlace
    ? { from: entry.from, to: end + spaceAfter.length }
    : { from: spaceStart(text, entry.from), to: end };
  if (after.comma) return splice(end === entry.to ? splice(text, after.comma) : text, cut);
  return before.comma ? splice(splice(text, cut), before.comma) : splice(text, cut);
}
