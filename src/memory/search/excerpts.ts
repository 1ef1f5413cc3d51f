import type { Project } from '../../project/index.ts';
import type { Entry } from '../catalog/catalog.ts';
import { readEntry } from '../records/read.ts';
import type { MemoryDocument } from '../store/document.ts';
import { ARCHIVE } from '../store/layout.ts';
import { type Passage, splitPassages } from '../store/passages.ts';
import { type Locate, locatorOf } from './locate.ts';
import { byScore, type Match, type Ranked } from './match.ts';
import { topicTerms } from './tokenize.ts';

const PASSAGES_PER_TRANSCRIPT = 3;
/** This many matches past the limit are read too, in case a phrase match boosts them. */
const EXTRA_CANDIDATES = 10;
const PHRASE_BONUS = 0.15;
const MAX_PHRASES = 4;

/** A match with its text. */
export interface Excerpt extends Ranked {
  document: MemoryDocument;
  found: Passage;
}

/** The best passage of each file, and a few of each transcript. */
function onePerFile(matches: Match[]): Match[] {
  const taken = new Map<string, number>();
  return matches.filter(({ entry: { summary } }) => {
    // A handoff's FULL.md repeats it, and an archived or a shared copy can sit beside its original.
    const key = summary.file
      .replace(`${ARCHIVE}/`, '')
      .replace(/^local\/(?=handoffs)/, '')
      .replace(/\/FULL\.md$/, '/HANDOFF.md');
    const count = (taken.get(key) ?? 0) + 1;
    taken.set(key, count);
    return count <= (summary.kind === 'transcript' ? PASSAGES_PER_TRANSCRIPT : 1);
  });
}

/** The pairs of the query's terms that stand side by side in a text, in either order. */
function neighbours(text: string, locate: Locate): Set<string> {
  const pairs = new Set<string>();
  locate(text).forEach(({ term, isAdjacent }, index, found) => {
    if (isAdjacent) pairs.add([term, found[index - 1]?.term].sort().join(' '));
  });
  return pairs;
}

/** Reads the best matches, and boosts those in which the query's words are adjacent. */
export function readExcerpts(project: Project, matches: Match[], query: string, limit: number): Excerpt[] {
  const locate = locatorOf(topicTerms(query));
  const phrases = [...neighbours(query, locate)];
  const split = new Map<Entry, { document?: MemoryDocument; passages: Passage[] }>();
  const quoted = new Set<string>();
  const excerpts: Excerpt[] = [];
  const greatestLift = 1 + PHRASE_BONUS * Math.min(MAX_PHRASES, phrases.length);
  for (const match of onePerFile(matches).slice(0, limit + EXTRA_CANDIDATES)) {
    if (excerpts.filter(({ score }) => score > match.score * greatestLift).length >= limit) break;
    if (!split.has(match.entry)) {
      const document = readEntry(project, match.entry);
      split.set(match.entry, { document, passages: document ? splitPassages(document) : [] });
    }
    const { document, passages = [] } = split.get(match.entry) ?? {};
    const found = passages[match.passage];
    if (!document || !found) continue;
    const { kind } = match.entry.summary;
    if (kind === 'transcript' || kind === 'handoff') {
      // Each export of a conversation repeats all that came before.
      const words = kind === 'handoff' ? `${document.title}\n${found.text}` : found.text;
      if (quoted.has(words)) continue;
      quoted.add(words);
    }
    const own = neighbours(`${document.titled ? document.title : ''} ${found.heading} ${found.text}`, locate);
    const shared = Math.min(MAX_PHRASES, phrases.filter((phrase) => own.has(phrase)).length);
    excerpts.push({ ...match, document, found, score: match.score * (1 + PHRASE_BONUS * shared) });
  }
  return excerpts.sort(byScore).slice(0, limit);
}
