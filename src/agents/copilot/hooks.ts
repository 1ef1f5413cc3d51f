import type { ConversationEvent } from '../conversation.ts';
import type { HookPayload, Hooks, TranscriptFollower, WantedHook } from '../hooks.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { commonFields, nestedAnswer, promptSteps } from '../reading/hook-payload.ts';
import { asObject, asString, type Json, lookUp, parseObject, stringOf } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { eventsOfTool } from './tools.ts';

/** Copilot's names for events and tools when it runs Claude Code's hooks, where they differ by more than case. */
const EVENT_NAMES: Record<string, string> = { UserPromptSubmit: 'userPromptSubmitted', Stop: 'agentStop' };
const TOOL_NAMES: Record<string, string> = { Bash: 'bash', Edit: 'edit', Write: 'create' };
const TRANSCRIPT_FOLDER = /session-state[\\/]([^\\/]+)[\\/]/;

function toolSteps(payload: Json): ConversationEvent[] {
  const name = stringOf(payload.toolName ?? payload.tool_name);
  const input = payload.toolArgs ?? payload.tool_input;
  const result = asObject(payload.toolResult ?? payload.tool_result);
  const content = result.textResultForLlm ?? result.text_result_for_llm;
  return eventsOfTool(
    { toolName: lookUp(TOOL_NAMES, name) ?? name, arguments: parseObject(asString(input) ?? '') ?? input },
    {
      success: (result.resultType ?? result.result_type ?? 'success') === 'success',
      result: { content },
      error: { message: content },
    },
  );
}

function stepsOf(payload: Json, { name, kind }: WantedHook): ConversationEvent[] {
  if (kind === 'tool') return toolSteps(payload);
  if (kind === 'prompt') return promptSteps(payload.prompt);
  if (kind === 'session-start') return promptSteps(payload.initialPrompt ?? payload.initial_prompt);
  if (name === 'errorOccurred') return replySteps('', endingOfFailure(stringOf(asObject(payload.error).message)));
  return kind === 'response' ? replySteps('') : [];
}

// https://docs.github.com/en/copilot/reference/hooks-configuration
export const hooks: Hooks = {
  events: [
    { name: 'sessionStart', kind: 'session-start', takesContext: true },
    { name: 'userPromptSubmitted', kind: 'prompt', takesContext: true },
    { name: 'postToolUse', kind: 'tool', takesContext: true },
    { name: 'agentStop', kind: 'response' },
    { name: 'errorOccurred', kind: 'response' },
    { name: 'preCompact', kind: 'before-compaction' },
    { name: 'sessionEnd', kind: 'session-end' },
  ],
  nameOf: (_, given) => lookUp(EVENT_NAMES, given),
  parse(payload, hook): HookPayload | undefined {
    const isSubagent = (payload.agentId ?? payload.agent_id) !== undefined;
    const isToolError = hook.name === 'errorOccurred' && payload.errorContext !== 'model_call';
    if (isSubagent || isToolError) return undefined;
    const fields = commonFields(payload, stepsOf(payload, hook));
    // A subagent stops under an id of its own, but writes to its parent's transcript.
    return { ...fields, session: TRANSCRIPT_FOLDER.exec(fields.transcript ?? '')?.[1] ?? fields.session };
  },
  answer: ({ context }, hook) =>
    context ? { additionalContext: context, ...nestedAnswer({ context }, hook) } : undefined,
  async follow(_host, _conversation, emit): Promise<TranscriptFollower> {
    const reader = new (await import('./read.ts')).EventReader();
    return {
      read(record): void {
        for (const event of reader.eventsOf(record)) emit({ ...event, at: asString(record.timestamp) });
      },
    };
  },
};
