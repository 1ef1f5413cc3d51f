import { AGENTS, mayHaveRun } from '../agents/index.ts';
import { DEFAULT_LIMIT, deliverSearch, type SearchRequest, type SearchResult, searchMemory } from '../memory/index.ts';
import { listStoreFolder, type Project } from '../project/index.ts';
import { splitLists } from '../util/index.ts';
import type { LimitedRequest, SearchOptions } from './add-past.ts';

/** An exported conversation can account for this many of the store's hits. */
const HITS_PER_EXPORT = 4;

/** False when a filter leaves out every conversation, so that none need be read. */
function wantsConversations({ type = [], tags = [] }: SearchRequest): boolean {
  const types = splitLists([type].flat(), /[,|]/);
  return tags.length === 0 && (types.length === 0 || types.some((name) => /^transcripts?$/i.test(name)));
}

/** The store's hits, with at most one for the handoffs of each conversation. */
async function searchStore(project: Project, request: LimitedRequest): Promise<SearchResult> {
  const result = await searchMemory(project, request);
  if (!result.hits.some(({ type }) => type === 'handoff' || type === 'transcript')) return result;
  const { foldHandoffs } = await import('./merge.ts');
  const hits = foldHandoffs(project, result.hits);
  if (result.hits.length < request.limit || hits.length === request.limit) return { ...result, hits };
  const more = await searchMemory(project, { ...request, limit: request.limit * HITS_PER_EXPORT });
  return { ...more, hits: foldHandoffs(project, more.hits) };
}

/** What `memory search` and `memory_search` answer: the store's hits and past conversations, in one list. */
export async function search(
  project: Project,
  given: SearchRequest,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const request = { ...given, limit: given.limit ?? DEFAULT_LIMIT };
  let result = await searchStore(project, request);
  const mayHavePast =
    options.allProjects ||
    AGENTS.some((agent) => mayHaveRun(project.host, agent)) ||
    listStoreFolder(project, 'local/history').length > 0;
  if (mayHavePast && wantsConversations(request))
    result = await (await import('./add-past.ts')).addPast(project, request, result, options);
  return deliverSearch(project, { ...result, hits: result.hits.slice(0, request.limit) }, request.maxTokens);
}
