import { clip, oneLine } from '../project/index.ts';
import { markFencedLines } from './sections.ts';

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Text as an inline code span, whatever backticks it holds. */
export function inlineCode(text: string): string {
  const content = oneLine(text);
  const ticks = '`'.repeat(longestBacktickRun(content) + 1);
  return /^`|`$/.test(content) ? `${ticks} ${content} ${ticks}` : `${ticks}${content}${ticks}`;
}

/** Text as a fenced block that it cannot close. */
export function codeBlock(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** GitHub would hide `<tags>` and what follows them, and would load an image. */
function hasMarkup(line: string): boolean {
  return /<[a-zA-Z/!?]|!\[/.test(line.replace(/(?<![`\\])(`{1,3})[^`]+\1(?!`)/g, ''));
}

/** Someone's words, letter for letter, as one line that cannot start a block or hold HTML. */
export function inlineText(text: string): string {
  const line = oneLine(text);
  return hasMarkup(line) || /^(?:#{1,6} |>|`{3}[^`]*$|~~~|[-=]{3})/.test(line) ? inlineCode(line) : line;
}

function needsFence(text: string): boolean {
  return [...markFencedLines(text)].some(({ line, fenced }) => !fenced && hasMarkup(line));
}

/** Someone's words, letter for letter, as a block that they cannot break out of. */
export function quoteBlock(text: string): string {
  const safe = needsFence(text) ? codeBlock(text, '') : text;
  return safe
    .split('\n')
    .map((line) => (line ? `> ${line}` : '>'))
    .join('\n');
}

/** The text of the `quoteBlock` with which `markdown` starts. */
export function unquoteBlock(markdown: string): string | undefined {
  const quoted = /^(?:>.*(?:\n|$))+/.exec(markdown)?.[0].replace(/^> ?/gm, '').replace(/\n$/, '');
  // Stored handoffs of format 1 have the fence without a quotation around it.
  if (quoted === undefined) return /^(`{3,})\w*\n([\s\S]*?)\n\1(?:\n|$)/.exec(markdown)?.[2];
  const fenced = /^(`{3,})\n([\s\S]*)\n\1$/.exec(quoted)?.[2];
  return fenced !== undefined && needsFence(fenced) ? fenced : quoted;
}

const CODE_SPAN_OR_TAG = /(?<!`)(`+)[^`]+\1|(?<!\\)<(?=[a-zA-Z/!?])/g;
const CODE_SPAN_OR_ESCAPED_TAG = /(?<!`)(`+)[^`]+\1|\\</g;

/** Keeps GitHub from taking `<tags>` outside code spans as HTML, where the line must stay prose. */
export function escapeHtml(line: string): string {
  return line.replace(CODE_SPAN_OR_TAG, (match) => (match === '<' ? '\\<' : match));
}

export function unescapeHtml(line: string): string {
  return line.replace(CODE_SPAN_OR_ESCAPED_TAG, (match) => (match === '\\<' ? '<' : match));
}

/** Like `clip`, but never ends inside a code span, which would leave a stray backtick and half a name. */
export function clipProse(line: string, maxChars: number): string {
  const clipped = clip(line, maxChars);
  const kept = clipped.length - 1;
  if (clipped === line) return line;
  const cut = [...line.matchAll(/`[^`]+`/g)].find(({ index, 0: span }) => index < kept && index + span.length > kept);
  if (!cut) return clipped;
  return cut.index > maxChars / 4 ? `${line.slice(0, cut.index).trimEnd()}…` : `${line.slice(0, kept - 1)}…\``;
}
