import { clip, oneLine, stripControls } from '../util/index.ts';
import { markFencedLines } from './lines.ts';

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

/** Verbatim text, as one line that cannot start a block or hold HTML. */
export function inlineText(text: string): string {
  const line = oneLine(text);
  return hasMarkup(line) || /^(?:#{1,6} |>|`{3}[^`]*$|~~~|[-=]{3})/.test(line) ? inlineCode(line) : line;
}

function needsFence(text: string): boolean {
  return [...markFencedLines(text)].some(({ line, fenced }) => !fenced && hasMarkup(line));
}

/** Verbatim text, as a quotation that the text cannot break out of. */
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

// `code` and `prose` put other people's words in a report. GitHub and GitLab look for mentions and references in the
// rendered text, so a backslash or an entity does not stop them. They do leave code spans alone.

const MAX_CHARS = 300;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;
const ASCII_WORD = /([("']*)([!-~]+?)([.,;:!?)"']*)(?![!-~])/g;
/** Mentions, references to issues here and in trackers, addresses, emoji, maths, HTML, and what could undo an escape. */
const ACTIVE = /[@<`\\]|[#!&%$~][\w"]|\]\(|[a-z]-\d|:\/\/|www\.|:[\w+-]+:?/i;
const PUNCTUATION = /[*_[\]|~&$>#]/g;

function tidy(text: string, maxChars: number): string {
  // The terminal's writer would strip these private-use marks later, and so join text that was escaped separately.
  const line = oneLine(stripControls(text).replace(/[\u{F0000}\u{F0001}]/gu, ''));
  // GitHub's parser does not see a code span whose delimiters are very long.
  return clip(line.replace(/`{9,}/g, '```…'), maxChars);
}

/** A path, a command or a branch's name, as a code span that it cannot close. */
export function code(text: string, maxChars = MAX_CHARS): string {
  return inlineCode(tidy(text, maxChars) || '…');
}

interface Piece {
  text: string;
  isCode: boolean;
}

function splitWords(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { index, 0: whole, 1: opening = '', 2: word = '' } of text.matchAll(ASCII_WORD)) {
    if (!ACTIVE.test(whole)) continue;
    pieces.push({ text: text.slice(from, index + opening.length), isCode: false }, { text: word, isCode: true });
    from = index + opening.length + word.length;
  }
  return [...pieces, { text: text.slice(from), isCode: false }];
}

function splitPieces(text: string): Piece[] {
  // `split` gives the text before a span, its ticks, its content, and so on.
  return text
    .split(CODE_SPAN)
    .flatMap((part, index) =>
      index % 3 === 0 ? splitWords(part) : index % 3 === 2 ? { text: part, isCode: true } : [],
    )
    .filter((piece) => piece.text !== '');
}

/** Text as one inert line: nothing in it notifies, links, loads, or starts a block. */
export function prose(text: string, maxChars = MAX_CHARS): string {
  const pieces = splitPieces(tidy(text, maxChars));
  const line = pieces
    .map(({ text: words, isCode }, index) => {
      if (!isCode) return words.replace(PUNCTUATION, '\\$&');
      // Two spans that touch would share their backticks.
      return `${pieces[index - 1]?.isCode ? ' ' : ''}${code(words, maxChars)}`;
    })
    .join('');
  return line.replace(/^[-+=/]/, '\\$&').replace(/^(\d+)([.)])/, '$1\\$2');
}
