import type { Host } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { subagentEdits } from '../reading/calls.ts';
import { asObjects, asString, type Json, textOf } from '../reading/json.ts';
import { plainMessage } from '../reading/plain.ts';
import { SkippedRecords, skipIfUnreadable } from '../reading/skipped.ts';
import { assistantWords, replySteps } from '../reading/turns.ts';
import { endingOfError } from './limits.ts';
import { currentMessages } from './log.ts';
import { subagentChats } from './store.ts';
import { acceptedPlanOf, eventsOfTool } from './tools.ts';
import { eventOfUserMessage } from './user-messages.ts';

/** What Gemini CLI itself answers to a summary, or to its opening context. */
const STOCK_REPLY = /^Got it\. Thanks for the (?:additional )?context!$/;

export async function read(host: Host, { path, id }: Conversation, emit: EmitEvent): Promise<void> {
  readChat(host, path, emit);
  const emitIfEdit: EmitEvent = (event) => subagentEdits(event).forEach(emit);
  for (const file of subagentChats(path, id)) skipIfUnreadable(host, file, () => readChat(host, file, emitIfEdit));
}

function readChat(host: Host, path: string, emit: EmitEvent): void {
  const skipped = new SkippedRecords(host, path);
  for (const message of currentMessages(path, skipped)) {
    for (const event of eventsOf(host, message, skipped)) {
      event.at = asString(message.timestamp);
      emit(event);
    }
  }
  skipped.report();
}

function eventsOf(host: Host, message: Json, skipped: SkippedRecords): ConversationEvent[] {
  switch (message.type) {
    case 'user':
      return [eventOfUserMessage(message) ?? []].flat();
    case 'gemini':
      return eventsOfReply(host, message);
    case 'error': {
      const ending = endingOfError(message);
      return ending ? [{ kind: 'stop', ...ending }] : [];
    }
    case 'info':
    case 'warning':
      return textOf(message.content) === 'Request cancelled.' ? [{ kind: 'stop', endedBy: 'interrupted' }] : [];
    default: {
      const plain = plainMessage(message);
      if (plain) skipped.tookPlainMessage();
      else skipped.unknown(message.type);
      return [(plain?.kind === 'user' ? eventOfUserMessage({ content: plain.text }) : plain) ?? []].flat();
    }
  }
}

function eventsOfReply(host: Host, { content, toolCalls }: Json): ConversationEvent[] {
  const parts = asObjects(content);
  const text = textOf(typeof content === 'string' ? content : parts.filter((part) => !part.thought));
  if (STOCK_REPLY.test(text)) return [];
  const calls = asObjects(toolCalls);
  const goesOn = calls.length > 0 || parts.some((part) => part.functionCall);
  if (!goesOn) return replySteps(text);
  return [...assistantWords(text), ...calls.flatMap((call) => acceptedPlanOf(host, call) ?? eventsOfTool(call))];
}
