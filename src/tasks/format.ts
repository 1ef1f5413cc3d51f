import {
  codeBlock,
  dateField,
  escapeHtml,
  listField,
  parseFrontMatter,
  splitSections,
  stringifyFrontMatter,
  textField,
  unescapeHtml,
} from '../markdown/index.ts';
import { deriveTitle } from '../memory/index.ts';
import { joinParagraphs, oneLine } from '../util/index.ts';
import { matchStatus, type TaskEntry } from './task.ts';

export const TASK_FILE = 'TASK.md';

/** Stored tasks are read by these headings, so they must not change. */
const HEADINGS = {
  goal: 'Goal',
  currentStep: 'Current step',
  nextSteps: 'Next steps',
  decisions: 'Decisions',
  notes: 'Notes',
} as const;
type Part = keyof typeof HEADINGS;

/** A heading or a fence would shift the sections, and GitHub would hide a tag or load an image. */
const NEEDS_FENCE = /^[ \t]*(?:#{1,6}(?:\s|$)|```|~~~)|<[a-z/!?]|!\[/im;
const WHOLE_FENCE = /^(`{3,})text\n([\s\S]*)\n\1$/;
const LIST_MARK = /^[ \t]*(?:[-*+]|\d+[.)])(?:[ \t\u00a0]+|$)/m;

const asBlock = (text: string): string => (NEEDS_FENCE.test(text) ? codeBlock(text) : text);
const fromBlock = (block: string): string => WHOLE_FENCE.exec(block)?.[2] ?? block;

/** A list as people write it: with bullets, numbers or boxes. A ticked item is done, and left out. */
function fromList(block: string): string[] {
  const items = block.split(LIST_MARK.test(block) ? LIST_MARK : '\n').map(oneLine);
  return items
    .filter((item) => item && !/^\[x\] /i.test(item))
    .map((item) => unescapeHtml(item.replace(/^\[ \] /, '')));
}

function formatSections(entry: TaskEntry): string[] {
  return (Object.keys(HEADINGS) as Part[]).flatMap((part) => {
    const value = entry[part];
    if (value === undefined) return [];
    const content = Array.isArray(value) ? value.map((item) => `- ${escapeHtml(item)}`).join('\n') : asBlock(value);
    return [`## ${HEADINGS[part]}`, content];
  });
}

function formatFile({ date, by, branch, status, files, title }: TaskEntry, blocks: string[]): string {
  const body = joinParagraphs(blocks);
  return stringifyFrontMatter({ type: 'task', date, by, branch, status, files, title }, body && `${body}\n`);
}

/** TASK.md: the title as its heading, then the goal. */
export function formatTask({ title = '', goal = '', ...rest }: TaskEntry): string {
  return formatFile(rest, [`# ${escapeHtml(title)}`, goal === title ? '' : asBlock(goal), ...formatSections(rest)]);
}

/** A later entry: what was done, then what that changes. */
export function formatEntry(entry: TaskEntry): string {
  return formatFile(entry, [asBlock(entry.text ?? ''), ...formatSections(entry)]);
}

/** The text under each of our headings. Whatever else a person wrote stays with the text above it. */
function splitParts(body: string): Partial<Record<Part | 'lead', string>> {
  const parts: Partial<Record<Part | 'lead', string>> = {};
  let current: Part | 'lead' = 'lead';
  for (const { heading, level, text } of splitSections(body)) {
    const name = heading.replace(/:$/, '').toLowerCase();
    const part = (Object.keys(HEADINGS) as Part[]).find((key) => level > 1 && HEADINGS[key].toLowerCase() === name);
    current = part ?? current;
    const ownHeading = !part && level > 0 && `${'#'.repeat(level)} ${heading}`;
    const more = joinParagraphs([ownHeading, text]);
    // This concatenates, since `join` would copy all the earlier text each time.
    parts[current] = parts[current] && more ? `${parts[current]}\n\n${more}` : parts[current] || more;
  }
  return parts;
}

/** Reads TASK.md or an entry. Throws, naming the line, when the front matter is damaged. */
export function parseEntry(source: string, isTaskFile: boolean): Omit<TaskEntry, 'date'> & { date?: string } {
  const { data, body, problem } = parseFrontMatter(source);
  if (problem) throw new Error(`line ${problem.line}: ${problem.message}`);
  const heading = isTaskFile ? /^\s*#[ \u00a0](.+)/.exec(body) : null;
  const parts = splitParts(body.slice(heading?.[0].length ?? 0));
  const lead = fromBlock(parts.lead ?? '') || undefined;
  const statedTitle = textField(data, 'title') ?? (heading?.[1] && unescapeHtml(oneLine(heading[1])));
  const goal = fromBlock(parts.goal ?? '') || (isTaskFile ? (lead ?? statedTitle) : undefined);
  const files = listField(data, 'files');
  return {
    date: dateField(data, 'date')?.toISOString(),
    by: textField(data, 'by'),
    branch: textField(data, 'branch'),
    text: isTaskFile && !parts.goal ? undefined : lead,
    title: statedTitle ?? (goal && deriveTitle(goal)),
    goal,
    status: matchStatus(textField(data, 'status') ?? ''),
    currentStep: parts.currentStep && fromBlock(parts.currentStep),
    nextSteps: parts.nextSteps === undefined ? undefined : fromList(parts.nextSteps),
    decisions: parts.decisions ? fromList(parts.decisions) : undefined,
    notes: fromBlock(parts.notes ?? '') || undefined,
    files: files.length > 0 ? files : undefined,
  };
}
