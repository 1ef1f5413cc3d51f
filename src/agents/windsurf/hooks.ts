import type { ConversationEvent } from '../conversation.ts';
import type { HookPayload, Hooks, WantedHook } from '../hooks.ts';
import { eventsOfCall } from '../reading/calls.ts';
import { commonFields, nestedAnswer, promptSteps, toolCall, turnEvents } from '../reading/hook-payload.ts';
import { asObject, asString, type Json } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { exitCodeIn, TOOLS } from './devin.ts';

function cascadeSteps(info: Json, { kind }: WantedHook): ConversationEvent[] {
  if (kind === 'prompt') return promptSteps(info.user_prompt);
  if (kind === 'response') return replySteps(info.response);
  const [path, command] = [asString(info.file_path), asString(info.command_line)];
  if (command) return [{ kind: 'command', command, output: '' }];
  return path ? [{ kind: 'edit', path }] : [];
}

function devinSteps(payload: Json, { kind }: WantedHook): ConversationEvent[] {
  if (kind === 'prompt') return promptSteps(payload.prompt);
  if (kind === 'response') return replySteps(payload.last_assistant_message);
  if (kind !== 'tool') return [];
  const call = toolCall(payload.tool_name, payload.tool_input, payload.tool_response);
  call.result.exitCode ??= exitCodeIn(call.result.output);
  return eventsOfCall(TOOLS, call);
}

// https://docs.windsurf.com/windsurf/cascade/hooks and https://docs.devin.ai/cli
export const hooks: Hooks = {
  events: [
    // These events are Cascade's, in snake case. None of them can add context.
    { name: 'pre_user_prompt', kind: 'prompt' },
    { name: 'post_write_code', kind: 'tool' },
    { name: 'post_run_command', kind: 'tool' },
    { name: 'post_cascade_response', kind: 'response' },
    // Without this one Cascade writes no transcript that mixai can read.
    { name: 'post_cascade_response_with_transcript', kind: 'response' },
    // These events are Devin's.
    ...turnEvents(),
    { name: 'PostCompaction', kind: 'before-compaction' },
    { name: 'SessionEnd', kind: 'session-end' },
  ],
  nameOf: (payload) => asString(payload.agent_action_name),
  parse(payload, hook, { env }): HookPayload | undefined {
    const info = asObject(payload.tool_info);
    if (payload.agent_action_name !== undefined)
      return { session: asString(payload.trajectory_id), steps: cascadeSteps(info, hook) };
    return { ...commonFields(payload, devinSteps(payload, hook)), cwd: asString(payload.cwd) ?? env.DEVIN_PROJECT_DIR };
  },
  answer: (reply, hook) => (hook.name.includes('_') ? undefined : nestedAnswer(reply, hook)),
};
