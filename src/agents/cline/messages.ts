import type { ConversationEvent, Ending } from '../conversation.ts';
import { eventsOfCall, type ToolPatterns, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { asDate, asObject, asObjects, asString, type Json, parseObject, stringOf, textOf } from '../reading/json.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { withoutBlocks } from '../reading/tags.ts';

const TOOLS: ToolPatterns = { shell: /^run_commands$/, edit: /^(?:editor|apply_patch)$/ };
const CANNED = /^(?:\[SYSTEM\] |\[TASK RESUMPTION\]|The user approved switching to act mode\.)/;
const WRAPPED = /^<user_input\b[^>]*>(.*)<\/user_input>$/s;
const COMMAND = /^<user_command slash="([^"]*)">(.*)<\/user_command>$/s;

/** What the user typed, without what Cline wraps it in or sends in their name. */
export function typedIn(text: string): string {
  const words = withoutBlocks(['mode_notice'], text.trim().replace(WRAPPED, '$1')).replace(COMMAND, '/$1 $2');
  return CANNED.test(words) ? '' : words;
}

export const promptOf = ({ role, content, metadata }: Json): string =>
  role === 'user' && !asObject(metadata).displayRole ? typedIn(textOf(content)) : '';

/** Cline keeps neither the status nor the headers of a failed request, only its words. */
export const endingOfError = (message: string, at: Date | undefined): Ending =>
  endingOfFailure(message, undefined, resetInMessage(message, at));

/** Cline stores an error once it has given up on the request. */
export const failureIn = ({ metadata, content, ts }: Json): Ending | undefined =>
  asObject(metadata).displayRole === 'error' ? endingOfError(textOf(content), asDate(ts)) : undefined;

/** A tool's output is `{result, error, success}`, a list with one of these for each command, or plain text. */
function resultsOf(output: unknown, isError: boolean): ToolResult[] {
  const reports = asObjects([typeof output === 'string' ? parseObject(output) : output].flat());
  if (!reports.some((report) => 'success' in report || 'error' in report))
    return [{ output: textOf(output), failed: isError }];
  return reports.map(({ result, error, success }) => {
    const code = success === true ? '0' : /exited with code (\d+)/.exec(stringOf(error))?.[1];
    const text = stringOf(result).replace(/^\[Command exited with code \d+\]\n/, '') || stringOf(error);
    return { output: text, failed: success !== true, exitCode: code === undefined ? undefined : Number(code) };
  });
}

/** A command is a line for the shell, or a program with its arguments. */
function commandOf(given: unknown): string {
  const { command, args = [] } = asObject(given);
  return asString(given) ?? [command, args].flat().map(stringOf).join(' ');
}

/** `output` is undefined for a call that has not returned. */
export function eventsOfTool(name: string, given: unknown, output: unknown, isError = false): ConversationEvent[] {
  const input = asObject(given);
  const results = output === undefined ? [UNFINISHED] : resultsOf(output, isError);
  const [result] = results;
  if (name === 'run_commands') {
    return [input.commands ?? given]
      .flat()
      .flatMap((one, index) =>
        eventsOfCall(TOOLS, { name, input: { command: commandOf(one) }, result: results[index] ?? result }),
      );
  }
  if (name === 'ask_question' && result?.output && !result.failed)
    return [{ kind: 'answer', question: stringOf(input.question), answer: result.output }];
  if (name === 'submit_and_exit' && !result?.failed) return [{ kind: 'assistant', text: stringOf(input.summary) }];
  const edit = name === 'editor' ? { path: input.path, oldText: input.old_text, newText: input.new_text } : undefined;
  const patch = name === 'apply_patch' ? { patch: input.input ?? given } : undefined;
  return eventsOfCall(TOOLS, { name, input: edit ?? patch ?? input, result });
}
