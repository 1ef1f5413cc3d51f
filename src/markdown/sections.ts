import { markFencedLines } from './lines.ts';

export interface Section {
  /** The text before the first heading has an empty heading, and level 0. */
  heading: string;
  level: number;
  /** The line of the heading in the text that was split, from 1. */
  line: number;
  /** What follows the heading, up to the next heading of any level. */
  text: string;
}

/** Splits markdown at its `#` headings, without remark, which is too slow for search and hooks. */
export function splitSections(text: string): Section[] {
  const sections: Section[] = [];
  let current: Section = { heading: '', level: 0, line: 1, text: '' };
  let lineNumber = 0;
  const finish = (): void => {
    current.text = current.text.replace(/^\n+/, '').trimEnd();
    if (current.level > 0 || current.text) sections.push(current);
  };
  for (const { line, fenced } of markFencedLines(text)) {
    lineNumber++;
    const level = fenced ? 0 : (/^ {0,3}(#{1,6})(?:[ \t\u00a0]|$)/.exec(line)?.[1]?.length ?? 0);
    if (level === 0) {
      current.text += `${line}\n`;
      continue;
    }
    finish();
    const heading = line.trim().slice(level).replaceAll('\u00a0', ' ').replace(/ #+$/, '').trim();
    current = { heading, level, line: lineNumber, text: '' };
  }
  finish();
  return sections;
}
