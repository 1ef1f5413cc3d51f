import type { Host, SqlQuery } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { tryDatabase } from '../reading/database.ts';
import { allSessions, lastReplyOf, messagesOf, promptOf, type Session, timeOf } from './messages.ts';
import { locations, readStore } from './store.ts';
import type { Variant } from './variant.ts';

export const RUN_TITLE = 'mixai run';

/** Until the model has named it, a session is a "New session". */
const isNamed = (title: string): boolean => title !== '' && title !== RUN_TITLE && !title.startsWith('New session');

/** Sessions are matched by folder, because every clone of a repository has the same `project_id`. */
export async function list(variant: Variant, host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const [inUse = '', ...others] = locations(variant, host);
  const listIn = (query: SqlQuery, path: string): Conversation[] =>
    allSessions(query).flatMap((session): Conversation[] => {
      const { id, directory: cwd, parentId } = session;
      const prompt = !parentId && folders.contains(cwd) && firstPrompt(query, session);
      if (!prompt) return [];
      const title = isNamed(session.title) ? session.title : prompt;
      // Renaming or sharing a session changes its own time.
      const reply = lastReplyOf(query, session);
      const updatedMs = (reply && timeOf(reply)) ?? session.updatedMs;
      // Version 1 drops an opening prompt when it opens a session.
      const isNotResumable = session.version === 1 || path !== inUse;
      return [{ agent: variant.id, id, title, cwd, updatedAt: new Date(updatedMs), path, isNotResumable }];
    });
  const found = await readStore(inUse, (query) => listIn(query, inUse));
  // A damaged database of another build is skipped.
  for (const path of others) found.push(...((await tryDatabase(host, path, (query) => listIn(query, path))) ?? []));
  // People copy the file to take their sessions to another build.
  return [...new Map(found.reverse().map((conversation) => [conversation.id, conversation])).values()].reverse();
}

function firstPrompt(query: SqlQuery, session: Session): string | undefined {
  for (const message of messagesOf(query, session)) {
    const prompt = promptOf(message);
    if (prompt) return prompt;
  }
  return undefined;
}
