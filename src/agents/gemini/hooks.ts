import type { ConversationEvent } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { commonFields, nestedAnswer } from '../reading/hook-payload.ts';
import { asObject, type Json, textOf } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { eventsOfTool } from './tools.ts';
import { eventOfUserMessage } from './user-messages.ts';

function stepsOf(payload: Json, { kind }: WantedHook): ConversationEvent[] {
  if (kind === 'prompt') return [eventOfUserMessage({ content: payload.prompt }) ?? []].flat();
  if (kind === 'response') return replySteps(payload.prompt_response);
  if (kind !== 'tool') return [];
  const { llmContent, error } = asObject(payload.tool_response);
  return eventsOfTool({
    name: payload.tool_name,
    args: payload.tool_input,
    status: error ? 'error' : 'success',
    resultDisplay: textOf(llmContent),
  });
}

// https://geminicli.com/docs/hooks/reference
export const hooks: Hooks = {
  events: [
    // Context given here is glued to a headless prompt, and a resume then drops that turn.
    { name: 'SessionStart', kind: 'session-start' },
    { name: 'BeforeAgent', kind: 'prompt', takesContext: true },
    {
      name: 'AfterTool',
      kind: 'tool',
      matcher: 'run_shell_command|read_file|write_file|replace|write_todos',
      takesContext: true,
    },
    { name: 'AfterAgent', kind: 'response' },
    // With the trigger `auto` it fires before every request, whether or not anything is compressed.
    { name: 'PreCompress', kind: 'before-compaction', matcher: 'manual' },
    { name: 'SessionEnd', kind: 'session-end' },
  ],
  parse: (payload, hook) => (payload.trigger === 'auto' ? undefined : commonFields(payload, stepsOf(payload, hook))),
  answer: nestedAnswer,
};
