import {
  inlineCode,
  inlineText,
  quoteBlock,
  stringifyFrontMatter,
  textField,
  unquoteBlock,
} from '../../markdown/index.ts';
import { clip, linesWithin, oneLine, plural, shortHash, sum, unique } from '../../util/index.ts';
import { holdsLesson } from '../../wording/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { handoffSections, listItems } from '../handoff-sections.ts';
import type { MemoryDocument } from '../store/document.ts';

// A digest is made from its sources' text alone, with no clock and no random name,
// so two branches that roll up the same files write the same bytes under the same name.

const GIST_CHARS = 200;
const ITEMS_PER_SECTION = 2;
/** Matches the details that are never shortened, and that carry over into the project digest. */
const WHOLE_DETAIL = /^ {2}- (?:Found|Failed|Left open): /;
const DIGEST_ID = /^\d{4}-\d\d-\d\d-(digest|project)-[0-9a-f]{8}$/;

export interface DigestFile {
  /** Relative to the store. */
  file: string;
  text: string;
  /** The documents that the digest rolls up. */
  sources: MemoryDocument[];
}

/** Undefined for a file that a person put in `digests/`. */
export function digestScope(id: string): string | undefined {
  return DIGEST_ID.exec(id)?.[1];
}

const gist = (text: string): string => inlineText(clip(oneLine(text.slice(0, GIST_CHARS * 4)), GIST_CHARS));
const dayOf = (document: MemoryDocument | undefined): string => document?.summary.date?.slice(0, 10) ?? '';

function quotationsIn(section: string): { speaker: string; text: string }[] {
  return [...section.matchAll(/^\*\*([^*\n]+):\*\*\n+((?:>.*\n*)+)/gm)].map(([, speaker = '', block = '']) => ({
    speaker,
    text: block.replace(/^> ?/gm, '').trim(),
  }));
}

function handoffDetails({ body, title }: MemoryDocument): string[] {
  const { objective, decisions, failures, findings, exchanges, next } = handoffSections(body);
  const labelled = (label: string, items: string[]): string[] =>
    items.slice(0, ITEMS_PER_SECTION).map((item) => `${label}: ${gist(item)}`);
  const whole = (label: string, items: string[]): string[] =>
    items.map((item) => `${label}: ${inlineText(oneLine(item))}`);
  const lessons = quotationsIn(`${findings}\n\n${exchanges}`).flatMap(({ text }) =>
    text.split(/\n{2,}/).filter(holdsLesson),
  );
  const todos = listItems(next).flatMap((item) => (item.startsWith('[ ] ') ? item.slice(4) : []));
  // An agent's last words are usually its account of the work.
  const lastSaid = quotationsIn(findings).findLast(({ speaker }) => !/^User\b/.test(speaker))?.text;
  const goal = oneLine(unquoteBlock(objective) ?? objective);
  return [
    ...labelled('Objective', goal.length > title.length + 1 ? [goal] : []),
    ...labelled('Decided', listItems(decisions)),
    ...whole('Failed', listItems(failures)),
    ...whole('Found', lessons),
    ...whole('Left open', todos),
    ...labelled('Last said', lastSaid && !lessons.includes(lastSaid) ? [lastSaid] : []),
  ];
}

/** `said` has the details of earlier entries, which each later handoff of the same work repeats. */
function entryOf(document: MemoryDocument, said: Set<string>): string {
  const { summary, titled, title, body, data } = document;
  const branch = textField(data, 'branch');
  const label = `${dayOf(document)} ${summary.type}${branch ? ` on ${inlineCode(clip(branch, 60))}` : ''}`;
  const details = summary.kind === 'handoff' ? handoffDetails(document) : titled && body ? [gist(body)] : [];
  const news = details.filter((detail) => !said.has(`${title}\n${detail}`));
  for (const detail of news) said.add(`${title}\n${detail}`);
  return [`- ${label}: ${gist(titled ? title : body)} (${inlineCode(summary.id)})`, ...news].join('\n  - ');
}

const hashOf = (text: string): string => shortHash(text, 8);

function digestFile(scope: string, sources: MemoryDocument[], covers: number, body: string): DigestFile {
  const newest = sources.at(-1);
  const text = stringifyFrontMatter({ type: 'digest', date: newest?.summary.date, covers }, `${body}\n`);
  return { file: `digests/${dayOf(newest)}-${scope}-${hashOf(text)}.md`, text, sources };
}

/** Puts a model's summary above the entries, quoted so that it is not parsed as one. The digest's name changes. */
export function withSummary(digest: DigestFile, summary: string): DigestFile {
  const text = digest.text.replace(/^# .*\n/m, (title) => `${title}\nA model's summary:\n\n${quoteBlock(summary)}\n`);
  return { ...digest, text, file: digest.file.replace(/\w+\.md$/, `${hashOf(text)}.md`) };
}

/** One entry for each handoff and note, given oldest first. */
export function periodDigest(sources: MemoryDocument[]): DigestFile {
  const period = unique([dayOf(sources[0]), dayOf(sources.at(-1))]).join(' to ');
  const said = new Set<string>();
  const body = `# History, ${period}\n\n${sources.map((source) => entryOf(source, said)).join('\n')}`;
  return digestFile('digest', sources, sources.length, body);
}

/** Each entry's first line, with its whole details under it. */
function shortEntries({ body }: MemoryDocument): string[] {
  return (body.match(/^- .*(?:\n {2}- .*)*/gm) ?? []).map((entry) =>
    entry
      .split('\n')
      .filter((line, index) => index === 0 || WHOLE_DETAIL.test(line))
      .join('\n'),
  );
}

/** The entries of older digests, newest first: all that have whole details, and the others while the budget lasts. */
export function projectDigest(digests: MemoryDocument[], maxChars: number): DigestFile {
  const entries = unique(digests.flatMap(shortEntries)).sort().reverse();
  const covers = sum(digests.map(({ data }) => Number(textField(data, 'covers')) || 0));
  const oldestFirst = digests.toSorted((a, b) => byDate(a.summary, b.summary));
  const bare = entries.filter((entry) => !entry.includes('\n'));
  const fitting = new Set(linesWithin(bare, maxChars - 2 * GIST_CHARS));
  const kept = entries.filter((entry) => entry.includes('\n') || fitting.has(entry));
  const rest = covers - kept.length;
  const older = plural(rest, 'older entry', 'older entries');
  const note = rest > 0 ? [`Left out: ${older}. See git history, or search where this was compacted.`] : [];
  const body = [`# Project history to ${dayOf(oldestFirst.at(-1))}`, kept.join('\n'), ...note].join('\n\n');
  return digestFile('project', oldestFirst, covers, body);
}
