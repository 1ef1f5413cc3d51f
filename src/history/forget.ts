import { AGENTS, requireAgent } from '../agents/index.ts';
import {
  forgetInRolling,
  forkTrimmer,
  type KeptHeader,
  type KeptStep,
  keyOf,
  listConversations,
  titleOf as listedTitle,
  markForgotten,
} from '../handoff/index.ts';
import { dropProposalsOf, handoffsNewestFirst } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { lazy, unlessFailed } from '../util/index.ts';
import { Past } from './catalog.ts';
import { titleOf } from './hits.ts';
import { passagesOf } from './passages.ts';
import { readConversation } from './read.ts';
import { PAST_ID, unknownConversation } from './show.ts';

/** An agent's id for a conversation is long, and does not start with a date as a record's does. */
const MAY_BE_SESSION = /^(?!\d{4}-\d\d-\d\d)[\w-]{16,}$/;

export interface NamedConversation extends Pick<KeptHeader, 'agent' | 'session' | 'title'> {
  id: string;
}

/** Splits the selectors into conversations, named by a hit's id or by the agent's own id, and the `rest`. */
export async function selectConversations(
  project: Project,
  selectors: string[],
): Promise<{ conversations: NamedConversation[]; rest: string[] }> {
  const past = new Past(project);
  const listed = lazy(() => listConversations(project));
  const [conversations, rest]: [NamedConversation[], string[]] = [[], []];
  const find = async (keys: string[]): Promise<NamedConversation | undefined> => {
    await past.findNotes();
    for (const id of keys) {
      const kept = past.read(id);
      if (!kept) continue;
      const { agent, session } = kept.header;
      return { id, agent, session, title: titleOf({ kept, passages: passagesOf(kept) }) };
    }
    const unread = (await listed()).find(({ agent, id }) => keys.includes(keyOf(agent, id)));
    if (!unread) return undefined;
    const { agent, id: session } = unread;
    return { id: keyOf(agent, session), agent, session, title: listedTitle(project, unread) };
  };
  for (const selector of selectors) {
    const key = PAST_ID.exec(selector)?.[1];
    const keys = key ? [key] : AGENTS.map(({ id }) => keyOf(id, selector));
    const found = key || MAY_BE_SESSION.test(selector) ? await find(keys) : undefined;
    if (found) conversations.push(found);
    else if (key) throw unknownConversation(key);
    else rest.push(selector);
  }
  return { conversations, rest };
}

/** The steps of a conversation's kept copy and of its current transcript. A fork may repeat either. */
async function stepsOf(past: Past, { id, agent, session }: NamedConversation): Promise<KeptStep[]> {
  const { project } = past;
  const listed = (await listConversations(project, [requireAgent(agent)])).find((one) => one.id === session);
  // A transcript that cannot be read must not stand in the way of forgetting.
  const now = listed && (await readConversation(project, listed, undefined, Infinity).catch(() => undefined));
  return [...(past.copies.read(id)?.steps ?? []), ...(now?.steps ?? [])];
}

/**
 * Removes the copies for good. `forks` are the other conversations that lose the turns they shared with these.
 * `handoffs` were made from these, may hold unfinished work, and stay.
 */
export async function forgetConversations(
  project: Project,
  conversations: NamedConversation[],
): Promise<{ forks: string[]; handoffs: string[] }> {
  if (conversations.length === 0) return { forks: [], handoffs: [] };
  const past = new Past(project);
  const { copies } = past;
  for (const conversation of conversations) {
    // The mark comes first, so that a search which is running does not keep the conversation again.
    markForgotten(project, conversation.id, await stepsOf(past, conversation));
    copies.remove(conversation.id);
    dropProposalsOf(project, conversation);
  }
  forgetInRolling(project, conversations);
  const trim = forkTrimmer(project);
  const forks = copies.list().flatMap(({ file }) => {
    const kept = conversations.some(({ agent }) => file.startsWith(agent)) && unlessFailed(() => copies.read(file));
    const trimmed = kept && trim(kept);
    if (trimmed) copies.write(file, trimmed);
    return trimmed ? file : [];
  });
  past.purge([...conversations.map(({ id }) => id), ...forks]);
  past.removeOtherIndexes();
  const sessions = new Set(conversations.map(({ session }) => session));
  const handoffs = [...handoffsNewestFirst(project, 'local')].filter(({ session }) => session && sessions.has(session));
  return { forks, handoffs: handoffs.map(({ path }) => path) };
}
