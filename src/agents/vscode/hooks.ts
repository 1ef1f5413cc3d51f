import type { ConversationEvent } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { commonFields, nestedAnswer, promptSteps, toolCall } from '../reading/hook-payload.ts';
import { type Json, lookUp } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { eventsOfTool } from './tools.ts';

/** The names in Copilot CLI's file, which it loads too, where they differ by more than case. */
const EVENT_NAMES: Record<string, string> = { userPromptSubmitted: 'UserPromptSubmit', agentStop: 'Stop' };

function stepsOf(payload: Json, { kind }: WantedHook): ConversationEvent[] {
  if (kind === 'prompt') return promptSteps(payload.prompt);
  if (kind === 'response') return replySteps('');
  if (kind !== 'tool') return [];
  return eventsOfTool(toolCall(payload.tool_name, payload.tool_input, payload.tool_response));
}

// https://code.visualstudio.com/docs/copilot/customization/hooks
// Its payloads lack the agent's replies, so only the user's words are captured.
export const hooks: Hooks = {
  events: [
    { name: 'SessionStart', kind: 'session-start', takesContext: true },
    { name: 'UserPromptSubmit', kind: 'prompt' },
    { name: 'PostToolUse', kind: 'tool', takesContext: true },
    { name: 'Stop', kind: 'response' },
    { name: 'PreCompact', kind: 'before-compaction' },
  ],
  nameOf: (_, given) => lookUp(EVENT_NAMES, given),
  parse: (payload, hook) => commonFields(payload, stepsOf(payload, hook)),
  // VS Code's two engines look for the context in different places.
  answer(reply, hook): Json | undefined {
    const answer = nestedAnswer(reply, hook);
    return answer && { ...answer, additionalContext: reply.context };
  },
};
