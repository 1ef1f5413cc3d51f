import { findAgent } from '../agents/index.ts';
import type { Drift } from '../code/index.ts';
import { estimateTokens, recordSaving } from '../ledger/index.ts';
import { inlineCode, inlineText, unquoteBlock } from '../markdown/index.ts';
import {
  changedFilesIn,
  checkRecords,
  HANDOFF_SECTIONS,
  type HandoffSection,
  handoffSections,
  latestHandoff,
  type MemoryRecord,
  recallForBrief,
} from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { scrub, withoutPrivate } from '../secrets/index.ts';
import { clip, linesWithin, stripControls } from '../util/index.ts';
import { pathForAgent } from './copies.ts';
import { chooseItems, type DocumentSection, type Item, ranked, renderSections, single } from './document/budget.ts';
import { clipBetween } from './document/objective.ts';
import { findingsIn, listsIn } from './document/refit.ts';
import { describeGit } from './document/sections.ts';
import { recordLine } from './record-line.ts';
import type { ConversationKey } from './rolling/journal.ts';
import { findOngoingWork, type OngoingWork } from './rolling/ongoing.ts';
import { describeSince, SINCE_HEADING } from './since/describe.ts';
import { milestoneOf, type Since, whatHappenedSince } from './since/since.ts';
import { readGitState } from './workplace/git-state.ts';

export interface BriefOptions {
  /** The default is the objective of this branch's latest handoff. */
  objective?: string;
  maxChars?: number;
  /** False when the reader has the objective already. */
  showObjective?: boolean;
  /** A line to end the brief with, unless it would take over half of the budget. */
  lastLine?: string;
}

export interface Brief {
  text: string;
  since?: Since;
  /** The drift of the records that the brief shows, by their ids. */
  drift?: (Drift & { id: string })[];
}

interface HookOptions {
  /** A cap in UTF-8 bytes, of which a Chinese character takes three. */
  maxBytes?: number;
  /** The conversation whose own work the brief should describe. */
  own?: ConversationKey;
  /** False not to wait for a new transcript's index, which only shifts how rare a word seems. */
  withTranscripts?: boolean;
}

/** A brief's text, and the records that fit in it. */
type Fitted = { text: string; shown: MemoryRecord[] };

/** The largest share of a brief that may quote the conversation. */
const FINDINGS_SHARE = 0.4;
const NOTE_CHARS = 800;
const MAX_LISTED_FILES = 10;
const MAX_CHANGED_FILES = 200;
/** An irrelevant note misleads an agent, so unrelated records fill the memory section only up to this size. */
const SHORT_MEMORY_CHARS = 1200;
const MORE_CONSTRAINTS = 'Not all constraints fit here. The rest: `mixai memory list --type constraint`';
const MORE = 'More: `mixai search WORDS`';

function fitBrief(
  project: Project,
  sections: DocumentSection[],
  maxChars: number,
  maxBytes: number,
  hasMore: boolean,
): { text: string; chosen: Set<Item> } {
  const chosen = chooseItems(sections, maxChars - MORE.length - 2, 'characters');
  const isCut =
    hasMore || sections.some(({ parts }) => parts.some(({ items }) => items.some((item) => !chosen.has(item))));
  const body = renderSections(sections, chosen) || 'There is no handoff and no memory for this project yet.';
  const text = clip(scrub(project, stripControls(isCut ? `${body}\n\n${MORE}` : body)), maxChars);
  const excess = Buffer.byteLength(text) / maxBytes;
  return excess > 1
    ? fitBrief(project, sections, Math.floor(text.length / excess), maxBytes, hasMore)
    : { text, chosen };
}

function describeOngoing({ agent, session }: OngoingWork, stop: string, own?: ConversationKey): string {
  if (session === own?.session) return 'This is the conversation that you are in.';
  return `From the latest conversation in ${findAgent(agent)?.name ?? agent}, which left no handoff. ${stop}`;
}

/** Standing records lose priority slowly, so that dozens of them still leave room for the work and relevant records. */
function memoryItem(
  record: MemoryRecord,
  memory: Record<'standing' | 'relevant', MemoryRecord[]>,
  isTerse: boolean,
): Item {
  const placeIn = (records: MemoryRecord[]): number => records.findIndex(({ id }) => id === record.id);
  const [standing, relevant] = [placeIn(memory.standing), placeIn(memory.relevant)];
  if (standing >= 0)
    return { text: recordLine(isTerse ? { ...record, body: '' } : record), priority: 0.75 + standing * 0.03 };
  if (relevant >= 0) return { text: recordLine(record), priority: 1.2 + relevant * 0.3 };
  return { text: recordLine(record), priority: 5 };
}

/** What an agent needs to start: the objective, git state, the open handoff and the memory that bears on it. */
export async function buildBrief(project: Project, options: BriefOptions = {}): Promise<Brief> {
  const { text, since, drift } = await composeBrief(project, options);
  return { text, since, drift };
}

/** The brief, and the rolling checkpoint that it was drawn from, if that was newer than the handoff. */
export async function composeBrief(
  project: Project,
  { maxBytes = Infinity, own, withTranscripts, ...options }: BriefOptions & HookOptions,
): Promise<Brief & { ongoing?: OngoingWork }> {
  const maxChars = Math.min(maxBytes, options.maxChars ?? project.settings.brief.maxChars);
  const handoff = latestHandoff(project);
  const git = readGitState(project);
  const ongoing = await findOngoingWork(project, { handoff, git, own });
  const left = ongoing ? { date: ongoing.lastHeardAt } : handoff && milestoneOf(handoff);
  // A conversation that goes on after its compaction has not left its work.
  const since = left && !own ? await whatHappenedSince(project, git, left) : undefined;
  const body = ongoing?.body ?? handoff?.body ?? '';
  const handed = handoffSections(body);
  const stated = options.objective && withoutPrivate(options.objective);
  const objective = scrub(project, stated ?? unquoteBlock(handed.objective) ?? handed.objective).trim();
  const { pages: routed, ...memory } = await recallForBrief(project, {
    objective,
    files: [...(git?.uncommitted.map(({ path }) => path) ?? []), ...changedFilesIn(body)].slice(0, MAX_CHANGED_FILES),
    maxChars,
    withTranscripts,
  });
  const pages = routed.map(({ path }) => `- ${inlineCode(path)}`);
  const uncommitted =
    git?.uncommitted.slice(0, MAX_LISTED_FILES).map(({ path, change }) => `- ${inlineCode(path)} (${change})`) ?? [];

  // With an objective of its own, the brief is for other work, and the handoff's progress matters less.
  const handoffDelay = options.objective ? 2.5 : 0;
  const fromHandoff = (key: HandoffSection, first: number, step: number): DocumentSection => ({
    heading: HANDOFF_SECTIONS[key],
    parts: listsIn(handed[key], first + handoffDelay, step),
  });
  const isOthers = own && ongoing && handoff && handoff.session !== own.session;
  const objectiveChars = Math.floor(Math.min(maxChars * 0.4, maxBytes * 0.25));
  const shownObjective = options.showObjective === false ? '' : clipBetween(objective, objectiveChars);
  const findings = options.objective ? [] : [findingsIn(body, shownObjective, maxChars * FINDINGS_SHARE)];
  const standing = ongoing ? `It is older than the work above: ${inlineText(handoff?.title ?? '')}` : handed.stop;
  const pointer = handoff && !isOthers ? `${inlineCode(pathForAgent(project, handoff))}: ${standing}` : undefined;
  const sections: DocumentSection[] = [
    {
      heading: HANDOFF_SECTIONS.objective,
      parts: [single(shownObjective, 0), ...(options.objective ? [] : listsIn(handed.objective, 1, 0.4))],
    },
    {
      heading: HANDOFF_SECTIONS.stop,
      parts: [single(ongoing && describeOngoing(ongoing, handed.stop, own), 0.6 + handoffDelay)],
    },
    { heading: 'Latest handoff', parts: [single(pointer, 0.6 + handoffDelay)] },
    { heading: SINCE_HEADING, parts: [{ items: ranked(describeSince(since), 'first', 0.55 + handoffDelay, 0.1) }] },
    {
      heading: "The user's note",
      parts: [single(clip(handed.next.match(/^>.*/gm)?.join('\n') ?? '', NOTE_CHARS), 0.65 + handoffDelay)],
    },
    fromHandoff('instructions', 0.7, 0.1),
    fromHandoff('next', 0.9, 0.2),
    fromHandoff('checks', 1.5, 1),
    fromHandoff('decisions', 1, 0.2),
    { heading: HANDOFF_SECTIONS.findings, parts: findings },
    // A saved handoff lists the files, so the brief need not. A rolling checkpoint has no such page to read.
    ...(ongoing ? [fromHandoff('files', 1.6, 0.2)] : []),
    {
      heading: HANDOFF_SECTIONS.git,
      parts: [single(git && describeGit(git), 0.5), { items: ranked(uncommitted, 'first', 3, 0.3) }],
    },
    { heading: 'Pages to read', parts: [{ items: ranked(pages, 'first', 0.8, 0.3) }] },
  ];
  const ending = options.lastLine && options.lastLine.length + 2 <= maxChars / 2 ? `\n\n${options.lastLine}` : '';
  const fitOnce = (offered: MemoryRecord[], isTerse = false, notice?: string): Fitted => {
    const items = offered.map((record) => memoryItem(record, memory, isTerse));
    const all = [...sections, { heading: 'Memory', parts: [{ items }, single(notice, 0.8)] }];
    const room = [maxChars - ending.length, maxBytes - Buffer.byteLength(ending)] as const;
    const { text, chosen } = fitBrief(project, all, ...room, offered.length < memory.total);
    return { text: text + ending, shown: offered.filter((_, index) => items[index] && chosen.has(items[index])) };
  };
  const standingIds = new Set(memory.standing.map(({ id }) => id));
  const hasAllStanding = ({ shown }: Fitted): boolean =>
    shown.filter(({ id }) => standingIds.has(id)).length >= memory.standingTotal;
  // A constraint by its title alone is better than one that is left out.
  const fitWith = (offered: MemoryRecord[]): Fitted => {
    const whole = fitOnce(offered);
    const terse = hasAllStanding(whole) ? whole : fitOnce(offered, true);
    return hasAllStanding(terse) ? terse : fitOnce(offered, true, MORE_CONSTRAINTS);
  };
  // Only the records that fit are checked against the code. The drift warnings may then push the last ones out.
  const wanted = [...memory.standing, ...memory.relevant];
  const short = linesWithin([...wanted, ...memory.others].map(recordLine), SHORT_MEMORY_CHARS);
  const unchecked = fitWith([...wanted, ...memory.others].slice(0, Math.max(wanted.length, short.length)));
  const checked = await checkRecords(project, unchecked.shown);
  const { text, shown } = checked.some(({ drift }) => drift) ? fitWith(checked) : unchecked;
  const drift = shown.flatMap(({ id, drift: own = [] }) => own.map((one) => ({ id, ...one })));

  const drawnFrom = [body, ...shown.map((record) => record.body)].join('\n');
  if (drawnFrom.trim())
    recordSaving(project, {
      kind: 'brief',
      deliveredTokens: estimateTokens(text),
      sourceTokens: estimateTokens(drawnFrom),
    });
  return { text, since, drift: drift.length > 0 ? drift : undefined, ongoing };
}
