import type { Hit, SearchResult } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { type Findings, findConversations, toHits } from './hits.ts';
import { coverage, interleave, onePerConversation } from './merge.ts';
import { movedOn } from './moved-on.ts';
import { askPast } from './open.ts';
import { otherProjects } from './projects.ts';
import type { LimitedRequest, SearchOptions } from './request.ts';

/** A conversation that shows less of the query than this may be about something else. */
const WEAK_SHARE = 0.3;

async function hitsOf(project: Project, findings: Findings): Promise<Hit[]> {
  const drifts = await movedOn(project, findings.found);
  return toHits(findings.found, findings.terms.keys()).map((hit, index) => ({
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
    const findings = await askPast(one, (catalog, past) => findConversations(catalog, past, request, caller), seconds);
    // Near spellings are offered only when nothing matches as written.
    if (!findings?.found.length || (findings.fuzzy && !result.fuzzy && result.hits.length > 0)) continue;
    const earlier = result.fuzzy && !findings.fuzzy ? [] : result.hits;
    const covered = coverage(findings.rarities);
    const chats = (await hitsOf(one, findings)).map(
      (hit): Hit => ({
        ...hit,
        ...(one !== project && { project: one.root }),
        ...(covered(hit) < WEAK_SHARE && { weak: true }),
      }),
    );
    const hits = onePerConversation(interleave(earlier, chats, covered, result.semantic));
    result = { ...result, hits, fuzzy: findings.fuzzy };
  }
  return result;
}
