import { markFencedLines } from '../../markdown/index.ts';
import { clip } from '../../util/index.ts';
import { isPastedLine, splitSentences } from '../../wording/index.ts';

/** The smallest piece of a message that a handoff quotes: a sentence, a list item, a table row or a block of code. */
export interface Passage {
  text: string;
  /** What stands between it and the passage before it: a space, a newline or a blank line. */
  gap: string;
  isCode: boolean;
  /** True for a heading, or a few words that only introduce a list. */
  isHeading?: boolean;
  /** The passage that this one needs as context: the line that introduces its list, or the sentence before it. */
  context?: Passage;
}

const MAX_SENTENCE_CHARS = 700;
const MAX_HEADING_CHARS = 80;
const MAX_CODE_LINES = 10;
const MAX_CODE_LINE_CHARS = 160;
const LIST_ITEM = /^\s*(?:[-*+•]|(?:\*\*|#+ )?\d{1,3}[.)])\s+/;
const INTRODUCES = /^#{1,6} |^\*\*[^*]+\*\*:?$|[:：]\**$/;
const GOES_ON = /^(?:it|they|this|that|these|those|so|but|because|otherwise|however)\b/i;
/** Matches a decorative line: a horizontal rule, or the row under a table's header. */
const DECORATION = /^[\s|:=*_─-]*$/;

/** True for a line of a terminal or an editor, which is indented far or starts with one of their marks. */
function isOutput(line: string): boolean {
  return /^\s*[⏺⎿│├└┌❯✓✗]|^={3,} /.test(line) || (/^(?: {4}|\t)\s*\S/.test(line) && !LIST_ITEM.test(line));
}

function codePassage(lines: string[], gap: string, context?: Passage): Passage {
  const half = MAX_CODE_LINES / 2;
  const kept = lines.length > MAX_CODE_LINES + 1 ? [...lines.slice(0, half), '[…]', ...lines.slice(-half)] : lines;
  const fence = /^\s*(`{3,}|~{3,})/.exec(lines[0] ?? '')?.[1];
  // An open fence would take the passages after it for code.
  if (fence && (lines.length === 1 || !lines.at(-1)?.trim().startsWith(fence))) kept.push(fence);
  return { text: kept.map((line) => clip(line, MAX_CODE_LINE_CHARS)).join('\n'), gap, isCode: true, context };
}

/** Cuts a message into passages, in order. */
export function passagesOf(message: string): Passage[] {
  const passages: Passage[] = [];
  let [gap, code] = ['\n\n', [] as string[]];
  let introduction: Passage | undefined;
  let parentItem: Passage | undefined;
  const endCode = (): void => {
    if (code.length > 0)
      passages.push(codePassage(code, '\n\n', passages.at(-1)?.isCode ? undefined : passages.at(-1)));
    code = [];
  };
  for (const { line, fenced } of markFencedLines(message)) {
    const isRow = line.startsWith('|');
    if (fenced || (!isRow && (isPastedLine(line) || isOutput(line)))) {
      code.push(line);
      continue;
    }
    endCode();
    if (DECORATION.test(line)) {
      if (!line.includes('|')) gap = '\n\n';
      continue;
    }
    const marker = LIST_ITEM.exec(line)?.[0] ?? '';
    const isNested = /^\s/.test(line);
    const sentences = isRow ? [line.replace(/ {2,}/g, ' ')] : splitSentences(line.slice(marker.length));
    const parent = (isNested && parentItem) || (marker || isRow ? introduction : undefined);
    let first: Passage | undefined;
    for (const sentence of sentences) {
      const previous = first && GOES_ON.test(sentence) ? passages.at(-1) : marker ? first : undefined;
      const text = clip(first ? sentence : marker + sentence, MAX_SENTENCE_CHARS);
      passages.push({
        text,
        gap: first ? ' ' : gap,
        isCode: false,
        isHeading: text.length <= MAX_HEADING_CHARS && INTRODUCES.test(text),
        context: previous ?? parent,
      });
      first ??= passages.at(-1);
    }
    if (isRow) introduction = introduction?.text.startsWith('|') ? introduction : first;
    else if (!marker && !isNested) introduction = INTRODUCES.test(line.trim()) ? passages.at(-1) : undefined;
    if (!isNested) parentItem = marker ? first : undefined;
    gap = '\n';
  }
  endCode();
  return passages;
}
