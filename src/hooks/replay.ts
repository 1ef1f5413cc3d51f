import { type HookEvent, type HookReply, MAX_CONTEXT_BYTES } from '../agents/index.ts';
import { appendJournal, type Project, readJournal } from '../project/index.ts';
import { notesJournalOf } from './notes.ts';
import { owningProject } from './owner.ts';

/** Adds what the conversation was given before, for an agent that forgets it after one call of the model. */
export function withEarlierContext(opened: Project, event: HookEvent, reply: HookReply): HookReply {
  const key = { agent: event.agent.id, session: event.session };
  const [project, journal] = [owningProject(opened, key), notesJournalOf(key)];
  const earlier = readJournal(project, journal).flatMap(({ context }) => (typeof context === 'string' ? context : []));
  if (reply.context) appendJournal(project, journal, [{ context: reply.context }]);
  const parts = reply.context ? [...earlier, reply.context] : earlier;
  // The first part has the brief, so the oldest of the later parts are dropped.
  while (parts.length > 1 && Buffer.byteLength(parts.join('\n\n')) > MAX_CONTEXT_BYTES) parts.splice(1, 1);
  return { ...reply, context: parts.join('\n\n') || undefined };
}
