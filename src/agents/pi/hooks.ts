import type { ConversationEvent } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { CLOSING_EVENTS, commonFields, promptSteps, turnEvents } from '../reading/hook-payload.ts';
import { asObject, type Json, textOf } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { endingOf, eventsOfResult, requestIn } from './messages.ts';

function stepsOf(payload: Json, { kind }: WantedHook): ConversationEvent[] {
  const reply = asObject(payload.reply);
  if (kind === 'response') return replySteps(textOf(reply.content), endingOf(reply));
  if (kind === 'tool') return eventsOfResult(payload.tool_name, payload.tool_input, asObject(payload.tool_response));
  return promptSteps(requestIn({ role: 'user', content: payload.prompt })?.text);
}

/** Pi has no command hooks, so templates/integrate/pi-extension.js pipes these events to `mixai hook pi`. */
export const hooks: Hooks = {
  events: [...turnEvents(), ...CLOSING_EVENTS],
  parse: (payload, hook) => commonFields(payload, stepsOf(payload, hook)),
  answer: ({ context, notice }) => (context || notice ? { context, notice } : undefined),
};
