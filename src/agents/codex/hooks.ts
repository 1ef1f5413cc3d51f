import { type ConversationEvent, openTodos } from '../conversation.ts';
import type { Hooks, TranscriptFollower, WantedHook } from '../hooks.ts';
import { patchedFiles } from '../reading/calls.ts';
import { CLOSING_EVENTS, commonFields, nestedAnswer, toolCall, turnEvents } from '../reading/hook-payload.ts';
import { asString, type Json } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { requestIn } from './messages.ts';

function toolSteps(payload: Json): ConversationEvent[] {
  const { name, input, result } = toolCall(payload.tool_name, payload.tool_input, payload.tool_response);
  const command = asString(input.command) ?? '';
  // The payload has a command's output, but not its exit code.
  if (name === 'Bash') return [{ kind: 'command', command, output: result.output }];
  if (name === 'apply_patch') return patchedFiles(command).map((path) => ({ kind: 'edit', path }));
  return name === 'update_plan' ? [{ kind: 'todos', todos: openTodos(input.plan, 'step') }] : [];
}

function stepsOf(payload: Json, { kind }: WantedHook): ConversationEvent[] {
  if (kind === 'tool') return toolSteps(payload);
  if (kind === 'prompt') return [requestIn(asString(payload.prompt) ?? '') ?? []].flat();
  return kind === 'response' ? replySteps(payload.last_assistant_message) : [];
}

// https://developers.openai.com/codex/hooks
// The user approves each entry, and any change to one cancels its approval.
export const hooks: Hooks = {
  events: [...turnEvents('Bash|apply_patch'), ...CLOSING_EVENTS],
  parse: (payload, hook) => commonFields(payload, stepsOf(payload, hook)),
  answer: nestedAnswer,
  async follow(host, _conversation, emit): Promise<TranscriptFollower> {
    const [{ RecordReader }, { allowanceOf }] = await Promise.all([import('./records.ts'), import('./limits.ts')]);
    const reader = new RecordReader();
    return {
      wasRewound: () => reader.wasRolledBack,
      usedPercent: () => allowanceOf(reader.rateLimits, host.now()).usedPercent,
      read(record): void {
        for (const event of reader.eventsOf(record)) emit({ ...event, at: asString(record.timestamp) });
      },
    };
  },
};
