import { basename, join } from 'node:path';
import type { Host, SqlQuery } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent, Ending } from '../conversation.ts';
import { eventsOfCall, subagentEdits, type ToolPatterns, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { asDate, asNumber, asObject, asObjects, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { xdgDataFolder } from '../reading/places.ts';
import { acceptedPlanIn } from '../reading/turns.ts';
import { failureOfMessage, isAbort } from './errors.ts';
import { type Message, messagesOf, promptOf, type Session, sessionTree, timeOf, wordsOf } from './messages.ts';
import { readStore } from './store.ts';

// A session copied from version 1 keeps that version's names.
export const TOOLS: ToolPatterns = {
  shell: /^(?:bash|shell)$/,
  edit: /^(?:edit|multiedit|write|patch|apply_patch)$/,
  todos: /^todowrite$/,
};
const APPROVED_PLAN = /^The plan at (.+) has been approved/;

export async function read(host: Host, { id, path }: Conversation, emit: EmitEvent): Promise<void> {
  const events = await readStore(path, (query) =>
    sessionTree(query, id).flatMap((session) => {
      const own = eventsOfSession(host, query, session);
      return session.id === id ? own : own.flatMap((event) => subagentEdits({ ...event, at: undefined }));
    }),
  );
  for (const event of events) emit(event);
}

function eventsOfSession(host: Host, query: SqlQuery, session: Session): ConversationEvent[] {
  const events: ConversationEvent[] = [];
  for (const message of messagesOf(query, session)) {
    if (message.id === session.undoneFrom) break;
    const at = asDate(timeOf(message))?.toISOString();
    for (const event of [acceptedPlanOf(host, session, message) ?? eventsOfMessage(message)].flat()) {
      // A user who gives up waiting for a limit to reset was still stopped by that limit.
      const last = events.at(-1);
      if (event.kind !== 'stop' || last?.kind !== 'stop' || last.endedBy !== 'usage_limit')
        events.push({ ...event, at });
    }
  }
  return events;
}

function acceptedPlanOf(host: Host, { directory }: Session, { type, parts }: Message): ConversationEvent | undefined {
  const named = type === 'user' && APPROVED_PLAN.exec(textOf(parts.filter(({ synthetic }) => synthetic)))?.[1];
  if (!named) return undefined;
  const folders = [join(directory, '.opencode', 'plans'), join(xdgDataFolder(host, 'opencode'), 'plans')];
  return folders.map((folder) => acceptedPlanIn(folder, basename(named))).find(Boolean);
}

function eventsOfMessage(message: Message): ConversationEvent[] {
  const { type, data, parts } = message;
  if (type === 'user' || type === 'compaction') {
    const text = type === 'user' ? promptOf(message) : wordsOf(message);
    if (text) return [{ kind: type === 'user' ? 'user' : 'summary', text }];
  }
  const ending = endingOf(message);
  const stop: ConversationEvent[] = ending ? [{ kind: 'stop', ...ending }] : [];
  return type === 'assistant' ? [...parts.flatMap(eventsOfPart), ...stop] : data.outcome || data.error ? stop : [];
}

function endingOf(message: Message): Ending | undefined {
  const { error, finish, outcome } = message.data;
  const { reason, ...details } = failureOfMessage(message) ?? {};
  if (reason === 'usage_limit') return { endedBy: reason, ...details };
  if (outcome === 'interrupted' || isAbort(asObject(error))) return { endedBy: 'interrupted' };
  // The work goes on after a compaction that failed.
  if (reason) return message.type === 'compaction' ? undefined : { endedBy: 'error', ...details };
  return finish === 'stop' || outcome === 'succeeded' ? { endedBy: 'completed' } : undefined;
}

function eventsOfPart({ type, text, synthetic, tool, name, state }: Json): ConversationEvent[] {
  // Kilo shows its progress as a synthetic part.
  const words = type === 'text' && !synthetic ? asString(text)?.trim() : undefined;
  if (words) return [{ kind: 'assistant', text: words }];
  if (type !== 'tool') return [];
  const { input, metadata } = asObject(state);
  const { answers } = asObject(metadata);
  if ((tool ?? name) === 'question' && Array.isArray(answers)) {
    return asObjects(asObject(input).questions).map(({ question }, index) => ({
      kind: 'answer',
      question: stringOf(question),
      answer: [answers[index]].flat().join(', '),
    }));
  }
  return eventsOfCall(TOOLS, {
    name: stringOf(tool ?? name),
    input: asObject(input),
    result: resultOf(asObject(state)),
  });
}

/** A failed command still has the status `completed`, with its exit code. */
function resultOf({ status, output, content, error, metadata }: Json): ToolResult {
  if (status === 'error') return { output: asString(error) ?? asString(asObject(error).message) ?? '', failed: true };
  if (status !== 'completed') return UNFINISHED;
  return { output: textOf(output ?? content), exitCode: asNumber(asObject(metadata).exit) };
}
