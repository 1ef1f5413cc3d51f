import { markFencedLines } from '../../markdown/index.ts';
import type { MemoryDocument } from './document.ts';

const PASSAGE_CHARS = 1500;
const HEADING = /^ {0,3}#{1,6}[ \t]+(?=\S)/;

/** The unit of search: a section, or part of a long one. */
export interface Passage {
  heading: string;
  /** Counted as the document's `bodyLine` is. */
  line: number;
  text: string;
}

/** A line in pieces no longer than a passage, cut at spaces where it has them. */
function* pieces(line: string): Generator<string> {
  let start = 0;
  while (line.length - start > PASSAGE_CHARS) {
    const length = line.slice(start, start + PASSAGE_CHARS).lastIndexOf(' ') + 1 || PASSAGE_CHARS;
    yield line.slice(start, start + length);
    start += length;
  }
  yield line.slice(start);
}

/** Gives at least one passage. A record of ordinary length stays whole, as its sections make one point together. */
export function splitPassages({ summary, body, bodyLine }: MemoryDocument): Passage[] {
  if (!body || (summary.kind === 'record' && body.length <= PASSAGE_CHARS * 2)) {
    return [{ heading: '', line: bodyLine, text: body }];
  }
  return cutIntoPassages(body, bodyLine);
}

/** A message in parts of a passage's size. Its headings stay in the text. */
export function splitText(text: string): string[] {
  if (text.length <= PASSAGE_CHARS) return text.trim() ? [text.trim()] : [];
  return cutIntoPassages(text, 1, false).map((passage) => passage.text);
}

function cutIntoPassages(body: string, bodyLine: number, atHeadings = true): Passage[] {
  const passages: Passage[] = [];
  let current: Passage = { heading: '', line: bodyLine, text: '' };
  let lineNumber = bodyLine - 1;
  const startNext = (heading: string): void => {
    const text = current.text.trim();
    if (text || current.heading !== heading) passages.push({ ...current, text });
    current = { heading, line: lineNumber, text: '' };
  };
  for (const { line, fenced } of markFencedLines(body)) {
    lineNumber++;
    if (atHeadings && !fenced && line.length < 300 && HEADING.test(line)) {
      startNext(line.replace(HEADING, '').trim());
      continue;
    }
    for (const piece of pieces(line)) {
      const room = line === '' ? PASSAGE_CHARS * 0.6 : PASSAGE_CHARS - piece.length;
      if (current.text.length > room) startNext(current.heading);
      current.text += `${piece}\n`;
    }
  }
  passages.push({ ...current, text: current.text.trim() });
  return passages.filter(({ heading, text }, index) => heading || text || index === passages.length - 1);
}
