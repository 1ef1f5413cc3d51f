import type { KeptConversation } from '../handoff/index.ts';
import {
  type Catalog,
  type Entry,
  filterBy,
  type Hit,
  locatorOf,
  parseQuery,
  previewOf,
  type Query,
  respell,
  type SearchRequest,
  withCompounds,
} from '../memory/index.ts';
import { clip, oneLine, sum } from '../util/index.ts';
import { NOTE_TYPE, nameOf, type Past, summaryOf } from './catalog.ts';
import { type Passage, passagesOf, turnsAround } from './passages.ts';
import { type Ranked, rankConversations } from './rank.ts';

const TITLE_CHARS = 80;
/** A heading's mark, or a template's field such as `problem_statement:`. */
const LINE_LABEL = /^\s*(?:#+|\w+_\w+:) +/;
const BYTES_PER_TOKEN = 4;
/** A conversation that is in the middle of a turn, and spoke this recently, is taken for the one that is asking. */
const ASKING_WITHIN_MS = 180_000;
/** This many extra conversations are ranked, since forks that share a passage count as one hit. */
const SPARE = 5;

/** A passage of a kept conversation, or of a note. */
export interface FoundPassage {
  past: Past;
  key: string;
  kept: KeptConversation;
  passages: Passage[];
  /** The passage's index, from 0. */
  number: number;
}

export interface ConversationMatches {
  found: FoundPassage[];
  terms: Query;
  /** Each term's weight, by its rarity among the passages. */
  rarities: Map<string, number>;
  fuzzy: boolean;
}

export const passageOf = ({ passages, number }: FoundPassage): Passage => passages[number] as Passage;

function readFound(past: Past, ranked: Ranked[], limit: number): FoundPassage[] {
  const found: FoundPassage[] = [];
  const quoted = new Set<string>();
  for (const { entry, passage: number } of ranked) {
    const key = entry.row.file;
    const kept = found.length < limit ? past.read(key) : undefined;
    const passages = kept ? passagesOf(kept) : [];
    const passage = passages[number];
    // A fork repeats the messages of its origin, with their times.
    const identity = passage?.at ? `${passage.at}${passage.text}` : key;
    if (!kept || !passage || quoted.has(identity)) continue;
    quoted.add(identity);
    found.push({ past, key, kept, passages, number });
  }
  return found;
}

/** The best passage of each of the best conversations. `caller` is the agent that asks, if that is known. */
export function findConversations(
  catalog: Catalog,
  past: Past,
  request: SearchRequest & { limit: number },
  caller?: string,
): ConversationMatches {
  const { limit } = request;
  const passes = filterBy(past.project, catalog, request);
  const recent = past.project.host.now().getTime() - ASKING_WITHIN_MS;
  const askingFrom = (entry: Entry): number | undefined =>
    entry.source.changedAt > recent && (caller ?? entry.summary.by) === entry.summary.by
      ? summaryOf(entry).openTurn
      : undefined;
  // The turn that runs this search has the query's exact words and no answer yet, so it is ranked last.
  const rank = (terms: Query): Ranked[] => {
    const rankUpTo = (upTo: (entry: Entry) => number): Ranked[] =>
      rankConversations(catalog, terms, (entry) => (passes(entry.summary) ? upTo(entry) : 0), limit + SPARE);
    const settled = rankUpTo((entry) => askingFrom(entry) ?? Infinity);
    const isLeft = (entry: Entry): boolean =>
      askingFrom(entry) !== undefined && settled.every((one) => one.entry !== entry);
    const hasRoom = settled.length < limit && catalog.entries.some(isLeft);
    return hasRoom ? [...settled, ...rankUpTo((entry) => (isLeft(entry) ? Infinity : 0))] : settled;
  };
  const words = [request.query, ...(request.phrasings ?? [])].join('\n');
  const exact = withCompounds(catalog, words, parseQuery(words));
  const matches = rank(exact);
  const terms = matches.length > 0 ? exact : respell(catalog, exact);
  const found = readFound(past, matches.length > 0 ? matches : rank(terms), limit);
  const rarityOf = (term: string): number =>
    Math.log(2 + catalog.passageCount / (1 + catalog.postings(term).passages.length));
  const asked = [...terms].filter(([, weight]) => weight === 1 || terms !== exact);
  const rarities = new Map(asked.map(([term]) => [term, rarityOf(term)]));
  return { found, terms, rarities, fuzzy: terms !== exact };
}

const requestOf = ({ passages }: Pick<FoundPassage, 'passages'>): string =>
  passages.find(({ role }) => role === 'user')?.text ?? '';

/** The conversation's name, or else the first sentence-like line of its request that other hits do not share. */
export function titleOf(found: Pick<FoundPassage, 'kept' | 'passages'>, others: FoundPassage[] = []): string {
  const request = requestOf(found);
  const rivals = others.map(requestOf).filter((other) => other !== request);
  const own = request
    .split('\n')
    .find((line) => /\S \S+ \S/.test(line.trim()) && !rivals.some((other) => other.includes(line)));
  const title = nameOf(found.kept) ?? own?.replace(LINE_LABEL, '') ?? request;
  return clip(oneLine(title), TITLE_CHARS) || 'Work that was handed over';
}

/** The fields that say where a passage is from, for both a hit and a shown passage. */
export function originOf(found: FoundPassage): Omit<Hit, 'title' | 'preview' | 'tokens'> {
  const { past, key, kept, number } = found;
  const { agent, session, branch, updatedAt } = kept.header;
  const { speaker, at, step } = passageOf(found);
  const isNote = past.isNote(key);
  return {
    id: `${key}#${number + 1}`,
    path: past.pathOf(key),
    type: isNote ? NOTE_TYPE : 'transcript',
    date: new Date(Date.parse(at ?? '') || updatedAt).toISOString(),
    by: agent,
    place: 'local',
    status: 'not reviewed',
    section: isNote ? undefined : speaker,
    // The first line of a copy is its header.
    line: isNote ? 1 : step + 2,
    agent,
    session: session || undefined,
    branch,
  };
}

export function toHits(all: FoundPassage[], terms: Iterable<string>): Hit[] {
  const locate = locatorOf(terms);
  return all.map((found) => {
    const bytes = sum(turnsAround(found.passages, found.number).map(({ text }) => Buffer.byteLength(text)));
    const preview = previewOf(passageOf(found).text, locate);
    return { ...originOf(found), title: titleOf(found, all), preview, tokens: Math.ceil(bytes / BYTES_PER_TOKEN) };
  });
}
