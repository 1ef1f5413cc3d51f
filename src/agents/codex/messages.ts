import type { UserEvent } from '../conversation.ts';
import { asObject, asObjects, asString, type Json, textOf } from '../reading/json.ts';
import { type PlainMessage, plainMessage } from '../reading/plain.ts';
import { withoutBlocks } from '../reading/tags.ts';
import { acceptedPlan, requestOf } from '../reading/turns.ts';

// IDE and desktop clients put the open files and the selection before this heading.
const REQUEST_HEADING = /^## My request(?: for Codex)?:[ \t]*\n?/m;
const ADDED_TAGS = [
  ...['environment_context', 'user_instructions', 'turn_aborted', 'skill', 'user_shell_command', 'user_action'],
  ...['subagent_notification', 'hook_prompt', 'goal_context', 'codex_internal_context', 'recommended_plugins'],
  ...['image', 'system-reminder', 'system_instruction'],
];
const INSTRUCTIONS = /^# AGENTS\.md instructions/;
const WHOLLY_TAGGED = /^<([\w-]+)[\s\S]*<\/\1[^<>]*>$/;
const PLAN_WRAPPER = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below[^\n]*\n)/;
const IMPORT_MARK = '<EXTERNAL SESSION IMPORTED>';
const PLAN_ACCEPTANCE = 'Implement the plan.';

/** What a prompt asks for, without what Codex put around it. `plan` is the one that it has just proposed. */
export function requestIn(prompt: string, plan?: string): UserEvent | undefined {
  const heading = /^\s*[#<]/.test(prompt) ? REQUEST_HEADING.exec(prompt) : null;
  const words = withoutBlocks(ADDED_TAGS, heading ? prompt.slice(heading.index + heading[0].length) : prompt);
  if (PLAN_WRAPPER.test(words)) return acceptedPlan(words.replace(PLAN_WRAPPER, ''));
  if (words === PLAN_ACCEPTANCE && plan) return acceptedPlan(plan);
  return INSTRUCTIONS.test(words) ? undefined : requestOf(words);
}

/**
 * The prompt in an `event_msg`, in either of its forms.
 * A `response_item` with the role `user` is not enough: instructions and environment have that role too.
 */
export function userPrompt(payload: Json): string | undefined {
  if (payload.type === 'user_message') return asString(payload.message);
  const item = asObject(payload.item);
  if (payload.type !== 'item_completed' || item.type !== 'UserMessage') return undefined;
  return textOf(item.content) || (asObjects(item.content).length > 0 ? '[image]' : '');
}

/** The goal that an `event_msg` reports, which it does again at each change of its status or usage. */
export function goalOf(payload: Json): string | undefined {
  return payload.type === 'thread_goal_updated' ? asString(asObject(payload.goal).objective)?.trim() : undefined;
}

/** A message as the model saw it, for a thread that has no events. */
export function plainWords(record: Json): PlainMessage | undefined {
  const message = record.type === 'compacted' ? undefined : plainMessage(record);
  return message?.kind === 'user' && WHOLLY_TAGGED.test(withoutBlocks(ADDED_TAGS, message.text)) ? undefined : message;
}

/** Codex can import another agent's conversation. The copied turns get ids of this form, and the time of the import. */
export function isImportedTurn(id: unknown): boolean {
  return typeof id === 'string' && id.startsWith('external-import-turn');
}

export function agentWords(payload: Json): string | undefined {
  const words = replyIn(payload);
  return words === IMPORT_MARK ? undefined : words;
}

function replyIn(payload: Json): string | undefined {
  const item = asObject(payload.item);
  if (payload.type === 'agent_message') return asString(payload.message);
  if (payload.type !== 'item_completed') return undefined;
  return item.type === 'AgentMessage' ? textOf(item.content) : item.type === 'Plan' ? asString(item.text) : undefined;
}
