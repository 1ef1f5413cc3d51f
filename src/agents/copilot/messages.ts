import { asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { plainMessage } from '../reading/plain.ts';
import { withoutBlocks } from '../reading/tags.ts';
import { isSubagents } from './store.ts';

export const KNOWN_EVENT =
  /^(?:session|user|assistant|tool|model|system|hook|skill|subagent|permission|mcp|external_tool|human_response|tool_search)\.|^abort$/;
const ADDED_TAGS = ['system_reminder', 'reminder', 'system_notification', 'current_datetime', 'skill-context'];

/** An event of an unknown kind as an ordinary one, if it holds a plain message. */
export function asKnownEvent(event: Json): Json | undefined {
  const message = KNOWN_EVENT.test(stringOf(event.type)) ? undefined : plainMessage(event);
  return (
    message && { ...event, type: `${message.kind}.message`, data: { ...asObject(event.data), content: message.text } }
  );
}

/** What the user typed. Skills, autopilot and other agents send a `user.message` too, and `transformedContent` has additions. */
export function userWords(event: Json): string | undefined {
  const { content, source, isAutopilotContinuation, attachments } = asObject(event.data);
  if (event.type !== 'user.message' || isSubagents(event) || isAutopilotContinuation) return undefined;
  if (source && source !== 'user') return undefined;
  return (
    withoutBlocks(ADDED_TAGS, asString(content) ?? '') ||
    (asObjects(attachments).length > 0 ? '[attachment]' : undefined)
  );
}
