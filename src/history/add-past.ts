import type { Hit, SearchRequest, SearchResult } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { type ConversationMatches, findConversations, toHits } from './hits.ts';
import { coverage, interleave, onePerConversation } from './merge.ts';
import { movedOn } from './moved-on.ts';
import { askPast } from './open.ts';
import { otherProjects } from './projects.ts';

export type LimitedRequest = SearchRequest & { limit: number };

export interface SearchOptions {
  /** The agent that asks. */
  caller?: string;
  /** The time limit for reading new conversations. */
  seconds?: number;
  /** Only a person may ask for this: text in one repository must not make an agent read another's conversations. */
  allProjects?: boolean;
}

/** A conversation that matches less of the query than this may be about something else. */
const WEAK_SHARE = 0.3;

async function hitsOf(project: Project, matches: ConversationMatches): Promise<Hit[]> {
  const drifts = await movedOn(project, matches.found);
  return toHits(matches.found, matches.terms.keys()).map((hit, index) => ({
    ...hit,
    ...(drifts[index]?.length && { drift: drifts[index] }),
  }));
}

/** Merges past conversations and agents' notes into what the store gave. */
export async function addPast(
  project: Project,
  request: LimitedRequest,
  stored: SearchResult,
  { caller, seconds, allProjects }: SearchOptions,
): Promise<SearchResult> {
  let result = stored;
  for (const one of [project, ...(allProjects ? await otherProjects(project) : [])]) {
    const matches = await askPast(one, (catalog, past) => findConversations(catalog, past, request, caller), seconds);
    // Near spellings are offered only when nothing matches as written.
    if (!matches?.found.length || (matches.fuzzy && !result.fuzzy && result.hits.length > 0)) continue;
    const earlier = result.fuzzy && !matches.fuzzy ? [] : result.hits;
    const covered = coverage(matches.rarities);
    const chats = (await hitsOf(one, matches)).map(
      (hit): Hit => ({
        ...hit,
        ...(one !== project && { project: one.root }),
        ...(covered(hit) < WEAK_SHARE && { weak: true }),
      }),
    );
    const hits = onePerConversation(interleave(earlier, chats, covered, result.semantic));
    result = { ...result, hits, fuzzy: matches.fuzzy };
  }
  return result;
}
