import { forgottenKeys, keyOf } from '../handoff/index.ts';
import { type Hit, locatorOf, readHandoff } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { memoize, sum, unique, uniqueBy } from '../util/index.ts';

/** A conversation ranks above a hit from the store only when it covers this many times as much of the query. */
const REVIEWED_LEAD = 1.25;
/** Each conversation in the list makes the next count for less, so that many chats do not bury one record. */
const CROWDING = 0.92;
/** A hit that was found by meaning may share no word with the query, so the first one scores at least this. */
const SEMANTIC_FLOOR = 0.6;

/** The share of the query that a hit matches. Unlike a score, it can be compared across two indexes. */
export function coverage(rarities: Map<string, number>): (hit: Hit) => number {
  const locate = locatorOf(rarities.keys());
  const rarityOf = (terms: Iterable<string>): number => sum(unique(terms).map((term) => rarities.get(term) ?? 0));
  return ({ title, preview, section = '' }) =>
    rarityOf(locate(`${title}\n${section}\n${preview}`).map(({ term }) => term)) / (rarityOf(rarities.keys()) || 1);
}

/** Merges two lists of hits, keeping the order within each. */
export function interleave(stored: Hit[], chats: Hit[], covered: (hit: Hit) => number, semantic: boolean): Hit[] {
  const merged: Hit[] = [];
  let [nextStored, nextChat] = [0, 0];
  // A list's order is better evidence than a preview, so a hit scores at least as much as any hit after it.
  const worthOf = (hits: Hit[]): number[] => {
    const shares = hits.map(covered);
    return shares.map((_, index) => Math.max(...shares.slice(index)));
  };
  const [storedWorth, chatWorth] = [worthOf(stored), worthOf(chats)];
  while (nextStored < stored.length && nextChat < chats.length) {
    const [known, chat] = [stored[nextStored], chats[nextChat]] as [Hit, Hit];
    const worth = Math.max(storedWorth[nextStored] ?? 0, semantic ? SEMANTIC_FLOOR / (nextStored + 1) : 0);
    const isChatFirst =
      known.type === 'transcript' || (chatWorth[nextChat] ?? 0) * CROWDING ** nextChat > worth * REVIEWED_LEAD;
    merged.push(isChatFirst ? chat : known);
    if (isChatFirst) nextChat++;
    else nextStored++;
  }
  return [...merged, ...stored.slice(nextStored), ...chats.slice(nextChat)];
}

/** Keeps one handoff hit for each conversation, and drops the private hits of a forgotten conversation. */
export function foldHandoffs(project: Project, stored: Hit[]): Hit[] {
  const forgotten = forgottenKeys(project);
  const handoffOf = memoize((id: string) => readHandoff(project, id));
  const hits = stored.flatMap((hit) => {
    const isOfHandoff = hit.type === 'handoff' || hit.type === 'transcript';
    const { by: agent, session } = (isOfHandoff ? handoffOf(hit.id.split('/')[0] ?? '') : undefined) ?? {};
    if (!agent || !session) return hit;
    return hit.place !== 'shared' && forgotten.has(keyOf(agent, session)) ? [] : { ...hit, agent, session };
  });
  return onePerConversation(hits);
}

/** Keeps only the first hit of each conversation. */
export function onePerConversation(hits: Hit[]): Hit[] {
  return uniqueBy(hits, (hit) => hit.session || hit);
}
