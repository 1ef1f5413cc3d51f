import { deliverSearch, type SearchRequest, type SearchResult, searchMemory } from '../memory/index.ts';
import type { Project } from '../project/index.ts';

/** What `memory search` and `memory_search` answer. */
export async function search(project: Project, request: SearchRequest): Promise<SearchResult> {
  return deliverSearch(project, await searchMemory(project, request), request.maxTokens);
}
