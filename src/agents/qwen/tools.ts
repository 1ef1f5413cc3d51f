import type { ConversationEvent } from '../conversation.ts';
import { eventsOfCall, type ToolPatterns } from '../reading/calls.ts';
import { asObject, stringOf } from '../reading/json.ts';

const TOOLS: ToolPatterns = { shell: /^run_shell_command$/, edit: /^(?:edit|write_file)$/, todos: /^todo_write$/ };
const EXIT_NOTE = /^Exit Code: (-?\d+|\(none\))\nSignal: /;
const OUTPUT_START = /(?:^|\n)Directory: .*\nOutput: /;

/** What a tool did, by the text that the model got. */
export function eventsOfResult(tool: unknown, input: unknown, report: string, failed: boolean): ConversationEvent[] {
  const name = stringOf(tool);
  const result = { output: report, failed, ...(TOOLS.shell.test(name) && outcomeOfCommand(report)) };
  return eventsOfCall(TOOLS, { name, input: asObject(input), result });
}

/** A command that was left running or was cut off has no exit code. */
function outcomeOfCommand(report: string): { output: string; exitCode?: number } | undefined {
  const end = report.lastIndexOf('\nExit Code: ');
  const code = EXIT_NOTE.exec(report.slice(end + 1))?.[1];
  if (!code) return undefined;
  const start = OUTPUT_START.exec(report);
  const output = report.slice(start ? start.index + start[0].length : 0, end).replace(/\nError: \(none\)$/, '');
  return { output: output === '(empty)' ? '' : output, exitCode: code === '(none)' ? undefined : Number(code) };
}
