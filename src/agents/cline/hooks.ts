import type { ConversationEvent } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { commonFields, promptSteps, turnEvents } from '../reading/hook-payload.ts';
import { type Json, stringOf } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { endingOfError, eventsOfTool, typedIn } from './messages.ts';

function stepsOf(payload: Json, { kind }: WantedHook, now: Date): ConversationEvent[] {
  if (kind === 'tool') return eventsOfTool(stringOf(payload.tool_name), payload.tool_input, payload.tool_response);
  if (kind !== 'response') return promptSteps(typedIn(stringOf(payload.prompt)));
  const reply = payload.last_assistant_message;
  if (payload.status === 'aborted') return replySteps(reply, { endedBy: 'interrupted' });
  return replySteps(reply, payload.error ? endingOfError(stringOf(payload.error), now) : undefined);
}

/** A plugin pipes these payloads to `mixai hook cline`. The answer is `{additionalContext}`, or nothing. */
export const hooks: Hooks = {
  events: turnEvents('run_commands|editor|apply_patch'),
  parse: (payload, hook, host) => commonFields(payload, stepsOf(payload, hook, host.now())),
  answer: ({ context }) => (context ? { additionalContext: context } : undefined),
};
