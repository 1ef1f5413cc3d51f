import {
  DEFAULT_LIMIT,
  deliverSearch,
  type Hit,
  type SearchRequest,
  type SearchResult,
  searchMemory,
} from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { splitLists } from '../util/index.ts';
import { forgottenKeys } from './archive.ts';
import { type Findings, findConversations, toHit } from './hits.ts';
import { coverage, interleave, onePerConversation, withConversations } from './merge.ts';
import { movedOn } from './moved-on.ts';
import { askPast } from './open.ts';
import { otherProjects } from './projects.ts';

/** A conversation that was exported can take this many of the store's hits. */
const HITS_PER_EXPORT = 4;

export interface SearchOptions {
  /** The agent that asks. */
  caller?: string;
  /** How long new conversations may be read for. */
  seconds?: number;
  /** Only a person may ask for this: text in one repository must not make an agent read another's conversations. */
  allProjects?: boolean;
}

/** False when a filter leaves out every conversation, so that none need be read. */
function wantsConversations({ type = [], tags = [] }: SearchRequest): boolean {
  const types = splitLists([type].flat(), ',');
  return tags.length === 0 && (types.length === 0 || types.some((name) => /^transcripts?$/i.test(name)));
}

async function searchStore(project: Project, request: SearchRequest & { limit: number }): Promise<SearchResult> {
  const forgotten = forgottenKeys(project);
  const search = async (limit: number): Promise<[SearchResult, number]> => {
    const result = await searchMemory(project, { ...request, limit });
    return [
      { ...result, hits: onePerConversation(withConversations(project, result.hits, forgotten)) },
      result.hits.length,
    ];
  };
  const [first, count] = await search(request.limit);
  const hasMore = count === request.limit && first.hits.length < count;
  return hasMore ? (await search(request.limit * HITS_PER_EXPORT))[0] : first;
}

async function hitsOf(project: Project, findings: Findings): Promise<Hit[]> {
  const drifts = await movedOn(project, findings.found);
  return findings.found.map((found, index) => ({
    ...toHit(found, findings),
    ...(drifts[index]?.length && { drift: drifts[index] }),
  }));
}

/** What `memory search` and `memory_search` answer: the store's hits and past conversations, in one list. */
export async function search(
  project: Project,
  given: SearchRequest,
  { caller, seconds, allProjects }: SearchOptions = {},
): Promise<SearchResult> {
  const request = { ...given, limit: given.limit ?? DEFAULT_LIMIT };
  let result = await searchStore(project, request);
  const projects = wantsConversations(request) ? [project, ...(allProjects ? await otherProjects(project) : [])] : [];
  for (const one of projects) {
    const findings = await askPast(one, (catalog, past) => findConversations(catalog, past, request, caller), seconds);
    // Near spellings are offered only when nothing matches as written.
    if (!findings?.found.length || (findings.fuzzy && !result.fuzzy && result.hits.length > 0)) continue;
    const earlier = result.fuzzy && !findings.fuzzy ? [] : result.hits;
    const chats = (await hitsOf(one, findings)).map((hit) => (one === project ? hit : { ...hit, project: one.root }));
    const covered = coverage(findings.rarities);
    const hits = onePerConversation(interleave(earlier, chats, covered, result.semantic));
    result = { ...result, hits, fuzzy: findings.fuzzy };
  }
  return deliverSearch(project, { ...result, hits: result.hits.slice(0, request.limit) }, request.maxTokens);
}
