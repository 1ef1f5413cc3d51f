import type { ConversationEvent } from '../conversation.ts';
import type { HookPayload, Hooks, TranscriptFollower, WantedHook } from '../hooks.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { CLOSING_EVENTS, commonFields, nestedAnswer, promptSteps, turnEvents } from '../reading/hook-payload.ts';
import { asObject, type Json, stringOf, textOf } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { eventsOfResult } from './tools.ts';

function stepsOf(payload: Json, { name, kind }: WantedHook): ConversationEvent[] {
  if (kind === 'prompt') return promptSteps(payload.submitted_prompt);
  if (name === 'StopFailure') return replySteps('', endingOfFailure(stringOf(payload.error_details || payload.error)));
  if (kind === 'response') return replySteps(payload.last_assistant_message);
  if (kind !== 'tool') return [];
  const report = textOf(asObject(payload.tool_response).llmContent);
  return eventsOfResult(payload.tool_name, payload.tool_input, report, false);
}

export const hooks: Hooks = {
  events: [
    ...turnEvents('run_shell_command|read_file|write_file|edit|todo_write'),
    { name: 'StopFailure', kind: 'response' },
    ...CLOSING_EVENTS,
  ],
  parse(payload, hook): HookPayload | undefined {
    // The prompt's event fires for each batch of tool results too. Only the user's own has `submitted_prompt`.
    const isNotTheUsers = payload.agent_id !== undefined || (hook.kind === 'prompt' && !payload.submitted_prompt);
    return isNotTheUsers ? undefined : commonFields(payload, stepsOf(payload, hook));
  },
  answer: nestedAnswer,
  async follow(_host, _conversation, emit): Promise<TranscriptFollower> {
    const readRecord = (await import('./read.ts')).recordReader(emit);
    let wasRewound = false;
    return {
      read(record): void {
        wasRewound ||= record.subtype === 'rewind';
        readRecord(record);
      },
      wasRewound: () => wasRewound,
    };
  },
};
