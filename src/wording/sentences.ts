import { markFencedLines } from '../markdown/index.ts';

/** A paragraph, a list item or a sentence of one. */
export interface Prose {
  text: string;
  /** For a list item, the line that introduces the list, such as "Rules:". */
  under?: string;
}

export interface Sentence extends Prose {
  /** Sentences of one paragraph or list item share this number. */
  paragraph: number;
}

const LIST_MARKER = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
// Matches pasted lines: quotations, tables, stack frames, logs, diffs and code.
export const PASTED_LINE =
  /^(?:\s*(?:[>|$]|at \S+ \(|File ".*line \d|\/\/|\/\*|#[^# ]|\[?\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\[(?!private\])[A-Za-z]+\]|npm (?:ERR|WARN|error|warn)|(?:[\w.]*(?:Error|Exception|Warning)|ERROR|WARN|INFO|DEBUG|FATAL|error|warning|fatal|hint)\b(?:\[\w+\])?:|\S+:\d+:|@@)|\+\S)|(?:[{}]|\);)\s*$/;
/** People write these too, so they are output only when they follow other output. */
export const LOG_LEVEL = /^\s*(?:WARNING|NOTICE|NOTE|note|help|Hint):/;
export const SENTENCE_END = /(?<=[.!?]["'”’)*]{0,2})(?<!\b(?:e\.g|i\.e|vs|cf|approx|incl|z\.B)\.)\s+|(?<=[。！？；])/i;
const MAX_PARAGRAPH_CHARS = 100_000;

/** True for a line of a log, a diff, code or a quotation, which someone pasted and did not say. */
export function isPastedLine(line: string): boolean {
  return PASTED_LINE.test(line.slice(0, 2000));
}

function isWrapped(previous: string, line: string): boolean {
  return (
    !/[.!?:。！？]$/.test(previous) &&
    previous.length >= 60 &&
    /^\s*\p{Ll}/u.test(line) &&
    !/^\s*(?:never|always|do|don't|no|use|keep)\b/.test(line)
  );
}

const withoutMarks = (introduction: string): string => introduction.replace(/[#*:：]/g, '').trim();

function* paragraphsOf(text: string): Generator<Prose> {
  let current: Prose | undefined;
  let introduction: string | undefined;
  let isPasted = false;
  for (const { line: typed, fenced } of markFencedLines(text)) {
    // A backslash is how a new line is typed in some terminals.
    const line = typed.endsWith('\\') ? typed.slice(0, -1) : typed;
    isPasted = isPastedLine(line) || (isPasted && LOG_LEVEL.test(line));
    const isItem = LIST_MARKER.test(line);
    const isProse = !fenced && line.trim() !== '' && !isPasted && (isItem || !/^(?: {4}|\t)/.test(line));
    if (current && isProse && !isItem && isWrapped(current.text, line) && current.text.length < MAX_PARAGRAPH_CHARS) {
      current.text += ` ${line.trim()}`;
      continue;
    }
    if (current) yield current;
    current = undefined;
    if (!isProse) continue;
    const words = line.replace(LIST_MARKER, '').trim();
    const isHeading = /^#{1,6} /.test(words);
    if (!isHeading) current = { text: words, under: isItem ? introduction : undefined };
    if (!isItem) introduction = isHeading || /[:：*]$/.test(words) ? withoutMarks(words.slice(-120)) : undefined;
  }
  if (current) yield current;
}

/** What someone said in their own voice, sentence by sentence, without what they pasted or quoted. */
export function sentencesOf(text: string): Sentence[] {
  return [...paragraphsOf(text)].flatMap(({ text: words, under }, paragraph) =>
    splitSentences(words).map((sentence) => ({ text: sentence, paragraph, under })),
  );
}

/** The sentences of one paragraph. A full stop inside a code span ends none. */
export function splitSentences(paragraph: string): string[] {
  const sentences: string[] = [];
  let isInCode = false;
  for (const piece of paragraph.split(SENTENCE_END)) {
    if (isInCode) sentences.push(`${sentences.pop()} ${piece}`);
    else if (piece.trim()) sentences.push(piece.trim());
    if (piece.split('`').length % 2 === 0) isInCode = !isInCode;
  }
  return sentences;
}

/** A sentence as patterns should see it: plain apostrophes, no emphasis, and nothing from inside quotes or code. */
export function plainWords(sentence: string): string {
  return sentence
    .replace(/^\[private\]\s*/, '')
    .replace(/[’‘]/g, "'")
    .replace(/`[^`]*`|"[^"]*"|“[^“”]*”/g, 'CODE')
    .replace(/\*+|^_+/g, '')
    .trim();
}
