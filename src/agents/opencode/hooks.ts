import { isObject } from '../../util/index.ts';
import type { ConversationEvent, Ending } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { eventsOfCall } from '../reading/calls.ts';
import { endingAfter } from '../reading/endings.ts';
import { commonFields, promptSteps, toolCall, turnEvents } from '../reading/hook-payload.ts';
import type { Json } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { failureOf, isAbort } from './errors.ts';
import { TOOLS } from './read.ts';

function endingOf(error: unknown, now: Date): Ending {
  if (!isObject(error)) return { endedBy: 'completed' };
  return isAbort(error) ? { endedBy: 'interrupted' } : endingAfter(failureOf(error, now.getTime()));
}

function stepsOf(payload: Json, { kind }: WantedHook, now: Date): ConversationEvent[] {
  if (kind === 'prompt' || kind === 'session-start') return promptSteps(payload.prompt);
  if (kind === 'response') return replySteps(payload.last_assistant_message, endingOf(payload.error, now));
  if (kind !== 'tool') return [];
  return eventsOfCall(TOOLS, toolCall(payload.tool_name, payload.tool_input, payload.tool_response));
}

/**
 * OpenCode has no command hooks, so a plugin pipes these payloads to `mixai hook opencode`. Each has `hook_event_name`,
 * `session_id` and `cwd`. The answer is `{additionalContext?, systemMessage?}`, or nothing.
 *
 * - SessionStart has `source`: `startup` before a session's first request in this process, `compact` after a
 *   compaction. The first also has `prompt`, if it is known by then.
 * - PostToolUse has `tool_name`, `tool_input`, and `tool_response`: `{output, exit_code?, success?}`.
 * - Stop has `last_assistant_message`, or the `error` of a failed turn as OpenCode gave it.
 */
export const hooks: Hooks = {
  events: [
    ...turnEvents('bash|shell|read|edit|multiedit|write|patch|apply_patch|todowrite'),
    { name: 'PreCompact', kind: 'before-compaction' },
  ],
  parse: (payload, hook, host) => commonFields(payload, stepsOf(payload, hook, host.now())),
  answer: ({ context, notice }) =>
    context || notice ? { additionalContext: context, systemMessage: notice } : undefined,
};
