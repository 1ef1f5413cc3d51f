import type { Ending } from '../conversation.ts';
import type { ToolCall, ToolPatterns, ToolResult } from '../reading/calls.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { asDate, asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { withoutBlocks, wrappedIn } from '../reading/tags.ts';

export const TOOLS: ToolPatterns = {
  shell: /^run_command$/,
  edit: /^(?:write_to_file|(?:multi_)?replace_file_content|write_file|edit_file)$/,
};

const APPROVAL = /^Comments on artifact URI: \S+\s+The user has approved this document\./;
const TIMES = /^(?:(?:Created|Completed) At: .*\n?)+/;
const EXIT =
  /^(?:The command|Command) (?:completed successfully|(?:failed with exit code:|exited with code) (-?\d+))\.?/m;
const OUTPUT_LABEL = /^\s*(?:Command output|Output|Stdout):/;
const NO_WAIT = /\b(?:in|after) 0s\b/;

/** What the user typed, if the step is that. A subagent's task comes from another source. */
export function promptOf({ source, type = 'USER_INPUT', content }: Json): string | undefined {
  if (source !== 'USER_EXPLICIT' || type !== 'USER_INPUT') return undefined;
  const text = withoutBlocks(['ADDITIONAL_METADATA', 'USER_SETTINGS_CHANGE'], asString(content) ?? '');
  return (wrappedIn('USER_REQUEST', text) ?? text).replace(APPROVAL, '').trim() || undefined;
}

/** `transcript.jsonl` encodes each argument as JSON a second time, and may cut a long one short. */
export function callsOf(step: Json, transcript: string): ToolCall[] {
  const decode = (value: unknown): unknown =>
    typeof value === 'string' && !transcript.endsWith('_full.jsonl')
      ? (parseObject(`{"value":${value}}`)?.value ?? value.replace(/^"/, ''))
      : value;
  return asObjects(step.tool_calls).map(({ name, args }) => ({
    name: stringOf(name),
    input: Object.fromEntries(Object.entries(asObject(args)).map(([key, value]) => [key, decode(value)])),
  }));
}

/** A command that failed is still `DONE`: its exit code is only in the text. */
export function resultOf(call: ToolCall, content: string, status: unknown): ToolResult {
  const text = content.replace(TIMES, '').trim();
  if (status === 'ERROR') return { output: text, failed: true };
  if (status !== undefined && status !== 'DONE') return { output: text, isUnfinished: true };
  const exit = TOOLS.shell.test(call.name) ? EXIT.exec(text.slice(0, 300)) : null;
  if (!exit) return { output: text };
  const output = text.slice(exit.index + exit[0].length).replace(OUTPUT_LABEL, '');
  return { output: output.replace(/^\t{4}/gm, '').trim(), exitCode: Number(exit[1] ?? 0) };
}

export function endingOfError(message: string, when: Date | undefined): Ending {
  const resetsAt = NO_WAIT.test(message) ? when : resetInMessage(message, when);
  return endingOfFailure(message, /RESOURCE_EXHAUSTED|exhausted your/.test(message) ? 429 : undefined, resetsAt);
}

export function endingOfStep(step: Json): Ending {
  return endingOfError(asString(step.error ?? step.content) ?? '', asDate(step.created_at));
}
