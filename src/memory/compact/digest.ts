import {
  inlineCode,
  inlineText,
  quoteBlock,
  stringifyFrontMatter,
  textField,
  unquoteBlock,
} from '../../markdown/index.ts';
import { clip, linesWithin, oneLine, plural, shortHash, unique } from '../../util/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { handoffSections, listItems } from '../handoff-sections.ts';
import type { MemoryDocument } from '../store/document.ts';

// A digest is made from its sources' text alone, with no clock and no random name,
// so two branches that roll up the same files write the same bytes under the same name.

const GIST_CHARS = 200;
const ITEMS_PER_SECTION = 2;
const DIGEST_ID = /^\d{4}-\d\d-\d\d-(digest|project)-[0-9a-f]{8}$/;

export interface DigestFile {
  /** Relative to the store. */
  file: string;
  text: string;
  /** What it stands for. */
  sources: MemoryDocument[];
}

/** Undefined for a file that a person put in `digests/`. */
export function digestScope(id: string): string | undefined {
  return DIGEST_ID.exec(id)?.[1];
}

const gist = (text: string): string => inlineText(clip(oneLine(text.slice(0, GIST_CHARS * 4)), GIST_CHARS));
const dayOf = (document: MemoryDocument | undefined): string => document?.summary.date?.slice(0, 10) ?? '';

/** The last thing that a handoff quotes from an agent, which is usually its account of the work. */
function lastQuotation(findings: string): string[] {
  const quotation = [...findings.matchAll(/^\*\*(?!User\b)[^*\n]+:\*\*\n+((?:>.*\n?)+)/gm)].at(-1)?.[1];
  return quotation ? [unquoteBlock(quotation.trim()) ?? quotation] : [];
}

function handoffDetails({ body, title }: MemoryDocument): string[] {
  const { objective, decisions, failures, findings } = handoffSections(body);
  const labelled = (label: string, items: string[]): string[] =>
    items.slice(0, ITEMS_PER_SECTION).map((item) => `${label}: ${gist(item)}`);
  const goal = oneLine(unquoteBlock(objective) ?? objective);
  return [
    ...labelled('Objective', goal.length > title.length + 1 ? [goal] : []),
    ...labelled('Decided', listItems(decisions)),
    ...labelled('Failed', listItems(failures)),
    ...labelled('Last said', lastQuotation(findings)),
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

/** Puts a model's summary above the entries. It is quoted, so it is never taken for one, and it changes the name. */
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

/** The first line of each entry of older digests, newest first, for as long as the budget lasts. */
export function projectDigest(digests: MemoryDocument[], maxChars: number): DigestFile {
  const entries = new Set(digests.flatMap(({ body }) => body.match(/^- .*/gm) ?? []));
  const covers = digests.reduce((sum, { data }) => sum + (Number(textField(data, 'covers')) || 0), 0);
  const oldestFirst = digests.toSorted((a, b) => byDate(a.summary, b.summary));
  const kept = linesWithin([...entries].sort().reverse(), maxChars - 2 * GIST_CHARS);
  const rest = covers - kept.length;
  const note =
    rest > 0
      ? [
          `Left out: ${plural(rest, 'older entry', 'older entries')}. See git history, or search where this was compacted.`,
        ]
      : [];
  const body = [`# Project history to ${dayOf(oldestFirst.at(-1))}`, kept.join('\n'), ...note].join('\n\n');
  return digestFile('project', oldestFirst, covers, body);
}
