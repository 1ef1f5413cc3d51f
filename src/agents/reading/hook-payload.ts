import type { ConversationEvent } from '../conversation.ts';
import type { HookPayload, HookReply, WantedHook } from '../hooks.ts';
import type { ToolCall } from './calls.ts';
import { asNumber, asObject, asString, type Json, parseObject, stringOf, textOf } from './json.ts';
import { clearsGoal, requestOf } from './turns.ts';

/** The events of a turn, by Claude Code's names. `tools` matches those whose calls matter, by default all. */
export const turnEvents = (tools?: string): WantedHook[] => [
  { name: 'SessionStart', kind: 'session-start', takesContext: true },
  { name: 'UserPromptSubmit', kind: 'prompt', takesContext: true },
  { name: 'PostToolUse', kind: 'tool', matcher: tools, takesContext: true },
  { name: 'Stop', kind: 'response' },
];

/** The events at which a conversation is about to lose its context, by Claude Code's names. */
export const CLOSING_EVENTS: WantedHook[] = [
  { name: 'PreCompact', kind: 'before-compaction' },
  { name: 'SessionEnd', kind: 'session-end' },
];

/** Most agents follow Claude Code's payloads, in snake case or camel case. */
export function commonFields(payload: Json, steps: ConversationEvent[]): HookPayload {
  return {
    session: asString(payload.session_id ?? payload.sessionId),
    cwd: asString(payload.cwd),
    transcript: asString(payload.transcript_path ?? payload.transcriptPath),
    source: asString(payload.source),
    steps,
  };
}

export function promptSteps(prompt: unknown): ConversationEvent[] {
  const text = asString(prompt) ?? '';
  return clearsGoal(text) ? [{ kind: 'goal-cleared' }] : [requestOf(text) ?? []].flat();
}

/** A finished call. Its input and its result may each be an object, or text that holds one. */
export function toolCall(name: unknown, input: unknown, response: unknown): Required<Omit<ToolCall, 'at'>> {
  const objectIn = (value: unknown): Json => asObject(typeof value === 'string' ? parseObject(value) : value);
  const { output, stdout, stderr, exit_code, exitCode, success } = objectIn(response);
  const streams = [output, stdout, stderr].flatMap((text) => asString(text) || []).join('\n');
  return {
    name: stringOf(name),
    input: objectIn(input),
    result: {
      output: streams || textOf(response),
      exitCode: asNumber(exit_code ?? exitCode),
      failed: success === false,
    },
  };
}

/** Claude Code's form of answer. */
export function nestedAnswer({ context, notice }: HookReply, { name }: WantedHook): Json | undefined {
  if (!context && !notice) return undefined;
  return {
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName: name, additionalContext: context } : undefined,
  };
}
