import { dig, type Host } from '../../util/index.ts';
import { type ConversationEvent, openTodos } from '../conversation.ts';
import { describeCall, editOf } from '../reading/calls.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { acceptedPlanIn } from '../reading/turns.ts';
import { geminiHome } from './home.ts';

const EDIT_TOOLS = new Set(['replace', 'write_file']);
const UNTRUSTED_TAGS = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
// These lines follow a command's output. Older versions give each of them, with "(none)".
const SHELL_FACT = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;
const UNFINISHED = /^Command (?:was (?:automatically )?cancelled|moved to background)/;
const APPROVED_PLAN = /^The approved implementation plan is stored at: (.+)$/m;

function outputOf({ result, resultDisplay }: Json): string {
  const answer = asObjects(result).find((part) => part.functionResponse);
  const response = asObject(dig(answer, 'functionResponse', 'response'));
  return (asString(response.error ?? response.output ?? resultDisplay) ?? '').replace(UNTRUSTED_TAGS, '');
}

/** The plan that the user approved in this call. */
export function acceptedPlanOf(host: Host, call: Json): ConversationEvent | undefined {
  const path = call.name === 'exit_plan_mode' ? APPROVED_PLAN.exec(outputOf(call))?.[1] : undefined;
  return path ? acceptedPlanIn(geminiHome(host), path) : undefined;
}

/** What one of a message's `toolCalls` did. */
export function eventsOfTool(call: Json): ConversationEvent[] {
  const [name, input, output] = [stringOf(call.name), asObject(call.args), outputOf(call)];
  const failed = call.status === 'error' || call.status === 'cancelled';
  if (name === 'write_todos' && !failed) return [{ kind: 'todos', todos: openTodos(input.todos, 'description') }];
  // The chat ended before the call did.
  if (!failed && call.status !== 'success') return [];
  const tool: ConversationEvent = { kind: 'tool', name, input: describeCall(input), output, failed };
  if (call.status === 'cancelled') return [tool];
  const path = asString(input.file_path);
  if (EDIT_TOOLS.has(name) && path) return [editOf(path, input, failed ? output || 'failed' : undefined)];
  if (name === 'run_shell_command') return [commandEvent(asString(input.command) ?? '', output, failed)];
  if (name !== 'ask_user' || failed) return [tool];
  const questions = asObjects(input.questions);
  return Object.entries(asObject(parseObject(output)?.answers)).map(([index, answer]) => ({
    kind: 'answer',
    question: asString(questions[Number(index)]?.question) ?? index,
    answer: stringOf(answer),
  }));
}

function commandEvent(command: string, report: string, wasRefused: boolean): ConversationEvent {
  if (UNFINISHED.test(report)) return { kind: 'command', command, output: report };
  const lines = report.split('\n');
  const facts = new Map<string, string | undefined>();
  for (let fact = SHELL_FACT.exec(lines.at(-1) ?? ''); fact?.[1] && !facts.has(fact[1]); ) {
    // A last line of the command's own can start with this word too.
    if (fact[1] === 'Error' && fact[2] !== '(none)') break;
    facts.set(fact[1], fact[2] === '(none)' ? undefined : fact[2]);
    lines.pop();
    fact = SHELL_FACT.exec(lines.at(-1) ?? '');
  }
  const exitCode = Number(facts.get('Exit Code')) || undefined;
  const output = lines.join('\n').replace(/^(?:Command: .*\nDirectory: .*\n)?Output: (?:\(empty\)$)?/, '');
  return { kind: 'command', command, output, exitCode, failed: wasRefused || Boolean(exitCode || facts.get('Signal')) };
}
