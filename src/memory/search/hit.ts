import type { Drift } from '../../code/index.ts';
import { estimateTokens } from '../../ledger/index.ts';
import type { Project } from '../../project/index.ts';
import { clip, oneLine } from '../../util/index.ts';
import { codeCitedBy, driftLine, withDrift } from '../anchors/drift.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { passageAddress } from '../catalog/transcripts.ts';
import { conflictLine, newerFirst, type Rival, rivalsOf } from '../conflicts/marks.ts';
import { FINDINGS_INTRO } from '../handoff-sections.ts';
import { opensWithTitle } from '../records/format.ts';
import { type Listing, toListing } from '../records/read.ts';
import { FILL_COMMENT } from '../store/boilerplate.ts';
import type { MemoryDocument } from '../store/document.ts';
import type { Excerpt } from './excerpts.ts';
import type { Locate } from './locate.ts';

const PREVIEW_CHARS = 200;
const PREVIEW_TOKENS = 48;
const TITLE_TOKENS = 24;
/** The part of a preview that may come before its first match. */
const LEAD_IN_SHARE = 0.3;
const TOKEN_SAMPLE_CHARS = 50_000;

export interface Hit extends Listing {
  preview: string;
  conflicts?: Rival[];
  /** The tokens that reading the whole file would cost. */
  tokens: number;
  /** The heading above the passage, which in a transcript is the speaker. */
  section?: string;
  line: number;
  /** True when the hit matches little of the query's words or meaning, so it may be about something else. */
  weak?: true;
  drift?: Drift[];
  /** These are set for a hit from a conversation. */
  agent?: string;
  session?: string;
  /** The root of the hit's project, when that is not this project. */
  project?: string;
}

function clipTokens(text: string, maxTokens: number): string {
  const tokens = estimateTokens(text);
  return tokens <= maxTokens ? text : clip(text, Math.floor((text.length * maxTokens) / tokens));
}

/** Where the stretch with the most of the query's terms starts. */
function bestOffset(text: string, locate: Locate, reach: number): number {
  const found = locate(text).sort((a, b) => a.offset - b.offset);
  const countFrom = (first: number, end: number): number => {
    const terms = new Set<string>();
    for (let at = first; (found[at]?.offset ?? end) < end; at++) terms.add(found[at]?.term ?? '');
    return terms.size;
  };
  let best = { offset: 0, count: countFrom(0, reach) };
  found.forEach(({ offset }, index) => {
    const count = countFrom(index, offset + reach * (1 - LEAD_IN_SHARE));
    if (count > best.count) best = { offset, count };
  });
  return best.offset;
}

/** Strips the markdown of quotations, headings, fences and bold text, which only wastes space in a preview. */
function withoutMarks(passage: string): string {
  return passage
    .replace(FILL_COMMENT, '')
    .replace(FINDINGS_INTRO, '')
    .replace(/^(?:>(?: |$))+/gm, '')
    .replace(/^ *```\w*$/gm, '')
    .replace(/^#{1,6} (.*)/gm, (_, heading: string) => (/[\p{L}\p{N}]$/u.test(heading) ? `${heading}:` : heading))
    .replace(/(?<!\S)\*\*([^\s*/][^*\n]*)\*\*/g, '$1');
}

export function previewOf(passage: string, locate: Locate): string {
  const text = oneLine(withoutMarks(passage));
  const opening = text.slice(0, PREVIEW_CHARS);
  // Scripts without spaces spend the budget in far fewer characters.
  const reach = Math.min(PREVIEW_CHARS, (opening.length * PREVIEW_TOKENS) / (estimateTokens(opening) || 1));
  const offset = text.length <= reach ? 0 : bestOffset(text, locate, reach);
  const leadIn = text.slice(Math.max(0, offset - reach * LEAD_IN_SHARE), offset);
  const sentence = /.*(?:[.!?;] |[。！？；，])/.exec(leadIn) ?? (leadIn.length < offset ? /^\S* /.exec(leadIn) : null);
  const start = offset - leadIn.length + (sentence?.[0].length ?? 0);
  return clipTokens(`${start > 0 ? '…' : ''}${clip(text.slice(start), PREVIEW_CHARS)}`, PREVIEW_TOKENS);
}

export function tokensOf({ titled, title, body, facts }: MemoryDocument): number {
  const text = [titled && title, body, ...facts].filter(Boolean).join('\n');
  const sample = text.slice(0, TOKEN_SAMPLE_CHARS);
  return Math.round((estimateTokens(sample) * text.length) / (sample.length || 1));
}

function toHit(project: Project, catalog: Catalog, excerpt: Excerpt, locate: Locate): Hit {
  const { entry, passage, document, found } = excerpt;
  const text = [found.text, ...(passage === 0 ? document.facts : [])].join(' ');
  const hit = {
    ...toListing(project, catalog, entry.summary),
    conflicts: rivalsOf(project, catalog, entry.summary),
    preview: previewOf(text, locate),
    section: found.heading || undefined,
    weak: excerpt.isWeak || undefined,
  };
  if (entry.summary.kind !== 'transcript') return { ...hit, line: found.line, tokens: tokensOf(document) };
  const { id, linesBefore } = passageAddress(catalog, entry, passage);
  return { ...hit, id, line: linesBefore + found.line, tokens: estimateTokens(found.text) };
}

/** Each excerpt as a hit, checked against the code. */
export async function toHits(project: Project, catalog: Catalog, excerpts: Excerpt[], locate: Locate): Promise<Hit[]> {
  const hits = await withDrift(
    project,
    excerpts.map((excerpt) => {
      const { document, found } = excerpt;
      const code = codeCitedBy(document, document.summary.kind === 'record' ? undefined : found.text);
      return [toHit(project, catalog, excerpt, locate), code];
    }),
  );
  return newerFirst(hits);
}

/** What sets a file apart from a current, shared one. */
export function marksOf({ place, branch, supersededBy, status }: Listing): string[] {
  const placeMark = {
    shared: '',
    local: 'this machine only',
    inbox: 'a proposal, not reviewed',
    archive: 'archived',
    personal: 'personal, in every project',
    worktree: `on the branch ${branch}`,
  }[place];
  return [supersededBy ? `superseded by ${supersededBy}` : status, placeMark].filter((mark): mark is string =>
    Boolean(mark),
  );
}

/** One entry of the compact index: 50 to 100 tokens. */
export function renderHit(hit: Hit): string {
  const { id, type, title, preview, section, tokens } = hit;
  const day = hit.date?.slice(0, 10);
  const origin = [hit.by, hit.session && hit.branch && `on ${hit.branch}`, hit.project && `in ${hit.project}`];
  const facts = [type, day && !id.startsWith(day) && day, ...origin, ...marksOf(hit), `~${tokens} tokens`];
  const repeatsTitle = id.includes('/TRANSCRIPT') || opensWithTitle(preview, title);
  const heading = [!repeatsTitle && title, section].filter(Boolean).join(' › ');
  const lines = [
    clipTokens(clip(heading, 160), TITLE_TOKENS),
    preview,
    conflictLine(hit.conflicts),
    driftLine(hit.drift),
  ].filter(Boolean);
  return [`${id}  (${facts.filter(Boolean).join(', ')})`, ...lines].join('\n  ');
}
