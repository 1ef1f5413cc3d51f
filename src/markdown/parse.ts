import { readBlocks } from './blocks.ts';
import { MAX_DEPTH, markFencedLines } from './lines.ts';
import type { ParsedMarkdown, Unparsed } from './parsed.ts';

/** remark's cost grows much faster than the depth of a list: 5 KB of nested items take seconds. */
export function depthProblem(text: string, bodyStart: number): Unparsed | undefined {
  let offset = bodyStart;
  for (const { line, depth } of markFencedLines(text.slice(bodyStart))) {
    if (depth > MAX_DEPTH) return { offset, message: 'its lists or quotes are nested too deeply' };
    offset += line.length + 1;
  }
  return undefined;
}

/** The blocks of a page whose lines end in `\n`, from `bodyStart` on, or why it cannot be parsed. */
export const parseBlocks = (text: string, bodyStart = 0): ParsedMarkdown | Unparsed =>
  depthProblem(text, bodyStart) ?? readBlocks(text, bodyStart);
