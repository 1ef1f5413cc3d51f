import { clipProse, type FrontMatter, stringifyFrontMatter } from '../../markdown/index.ts';
import { normalizeNewlines, oneLine, shortHash } from '../../util/index.ts';

const DERIVED_TITLE_CHARS = 80;
const STATEMENT_CHARS = 400;
const DECISION_HEADING = /^#{1,6} (?:the )?decision(?: outcome)?:?[ \t]*\n+/im;
const OPENING_HEADING = /^ {0,3}#{1,6}[ \t\u00a0]+(\S.*)(?:\n|$)|^(\S.*)\n={3,}[ \t]*(?:\n|$)/;

/** Text as a record holds it: `\n` line endings, and no blank lines around it. */
export function tidyText(text: string): string {
  const trimmed = normalizeNewlines(text).trimEnd();
  const indent = trimmed.length - trimmed.trimStart().length;
  return trimmed.slice(trimmed.lastIndexOf('\n', indent) + 1);
}

function openingHeading(text: string): { title: string; length: number } | undefined {
  const match = OPENING_HEADING.exec(text);
  if (!match) return undefined;
  return { title: oneLine(match[1] ?? match[2] ?? '').replace(/ #+$/, ''), length: match[0].length };
}

/** The title of a text that was given none: its heading or its first line. */
export function deriveTitle(text: string): string {
  const firstLine = text.slice(0, 1000).split('\n', 1)[0] ?? '';
  return clipProse(openingHeading(text)?.title ?? oneLine(firstLine), DERIVED_TITLE_CHARS);
}

/** True when the title, which may have been cut, only repeats the start of the text. */
export function opensWithTitle(text: string, title: string): boolean {
  return text.startsWith(title.replace(/…`?$/, ''));
}

export interface TitledText {
  title: string;
  /** False when the title is only the body's first line. */
  titled: boolean;
  body: string;
}

/** Separates the title from what follows the front matter. A `title` key wins, and leaves the text whole. */
export function splitTitle(content: string, titleKey?: string): TitledText {
  const text = tidyText(content);
  if (titleKey) return { title: oneLine(titleKey), titled: true, body: text };
  const heading = openingHeading(text);
  if (!heading) return { title: deriveTitle(text), titled: false, body: text };
  return { title: heading.title, titled: true, body: tidyText(text.slice(heading.length)) };
}

/** The reverse of `splitTitle`. The `title` key serves where a heading would not read back as it was given. */
export function joinTitle(body: string, title?: string): { content: string; titleKey?: string } {
  const heading = openingHeading(body);
  if (!title || title === heading?.title) return { content: `${body}\n`, titleKey: heading?.title };
  if (openingHeading(`# ${title}`)?.title !== title) return { content: `${body}\n`, titleKey: title };
  return { content: body ? `# ${title}\n\n${body}\n` : `# ${title}\n` };
}

export function formatRecord(fields: FrontMatter, body: string, title?: string): string {
  const { content, titleKey } = joinTitle(body, title);
  return stringifyFrontMatter({ ...fields, title: titleKey }, content);
}

/**
 * What a record states, one line for each of its title, its opening paragraph and its facts. Of an ADR, the paragraph is
 * the one under "Decision", since the others tell of what was turned down. A sentence is never cut.
 */
export function statementOf({ title, titled, body }: TitledText, facts: string[]): string {
  const heading = DECISION_HEADING.exec(body);
  const start = heading ? heading.index + heading[0].length : 0;
  const [paragraph = ''] = body.slice(start, start + 2 * STATEMENT_CHARS).split(/\n\s*\n|\n(?=\s*[-*#|`>])/, 1);
  const opening = /^\s*(?:[#|>]|```|<!--)/.test(paragraph) ? '' : oneLine(paragraph);
  const lines = [titled ? title : '', opening, ...facts].filter(Boolean).join('\n');
  if (lines.length <= STATEMENT_CHARS) return lines;
  return /^.*(?:[.!?](?= )|(?=\n))/s.exec(lines.slice(0, STATEMENT_CHARS))?.[0] ?? '';
}

type Words = { title: string; body: string; facts: string[] };

/** All that a record says, as one text. */
export const textOfRecord = ({ title, body, facts }: Words): string => [title, body, ...facts].join('\n');

/** Equal for the same words, whatever the spacing, type or tags. */
export function fingerprintOf({ title, body, facts }: Words): string {
  const words = oneLine([title, body, ...facts].join(' \0 ')).normalize('NFC');
  return shortHash(words, 16);
}
