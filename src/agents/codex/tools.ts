import { type ConversationEvent, openTodos } from '../conversation.ts';
import { addedByPatch, editOf, patchedFiles } from '../reading/calls.ts';
import {
  asNumber,
  asObject,
  asString,
  describeInput,
  type Json,
  parseObject,
  stringOf,
  textOf,
} from '../reading/json.ts';
import { planInSource } from './plan-source.ts';

const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command']);

/** `["bash", "-lc", "npm test"]` is `npm test`. */
function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return asString(command) ?? '';
  return /^(?:-l?c|-Command|\/c)$/i.test(stringOf(command.at(-2)))
    ? stringOf(command.at(-1))
    : command.map(stringOf).join(' ');
}

/** A `CommandExecution` item, or the older `exec_command_end` event. */
export function commandOfItem(item: Json): ConversationEvent {
  const exitCode = asNumber(item.exit_code);
  return {
    kind: 'command',
    command: commandLine(item.command),
    output: asString(item.aggregated_output) ?? '',
    failed: exitCode === undefined ? (item.status === 'failed' ? true : undefined) : exitCode !== 0,
    exitCode,
    byUser: item.source === 'user_shell',
  };
}

/** A `FileChange` item, or the older `patch_apply_end` event. */
export function editsOfItem(item: Json): ConversationEvent[] {
  const failed = item.success === false || item.status === 'failed' || item.status === 'declined';
  const error = failed ? asString(item.stderr) || 'the patch was not applied' : undefined;
  const edits: ConversationEvent[] = [];
  for (const [path, change] of Object.entries(asObject(item.changes))) {
    const { move_path, type, content, unified_diff } = asObject(change);
    const movedTo = asString(move_path);
    const added = (): string[] =>
      type === 'add' ? stringOf(content).split('\n') : addedByPatch(stringOf(unified_diff));
    edits.push({ kind: 'edit', path, error, added });
    if (movedTo) edits.push({ kind: 'edit', path: movedTo, error, added });
  }
  return edits;
}

/** The plan that a call sets. Codex writes no item for it. */
export function planOfCall(call: Json): ConversationEvent | undefined {
  if (call.name === 'update_plan') {
    const plan = parseObject(asString(call.arguments) ?? '')?.plan;
    return { kind: 'todos', todos: openTodos(plan, 'step') };
  }
  const todos = call.name === 'exec' ? planInSource(asString(call.input) ?? '') : undefined;
  return todos && { kind: 'todos', todos };
}

/** Reads what a call did from its output, when no item says so: a failed patch, or a thread in the older format. */
export function eventsOfOutput(call: Json, rawOutput: unknown): ConversationEvent[] {
  const name = stringOf(call.name);
  // A script's inner calls have items of their own.
  if (name === 'exec' || name === 'update_plan') return [];
  const input = parseObject(asString(call.arguments) ?? '') ?? {};
  const { output, exitCode } = readOutput(textOf(rawOutput));
  if (name === 'apply_patch') {
    const applied = (exitCode ?? 0) === 0 && /^Success\b/m.test(output);
    const patch = asString(call.input ?? input.input) ?? '';
    return patchedFiles(patch).map((path) => editOf(path, { patch }, applied ? undefined : output || 'failed'));
  }
  if (!SHELL_TOOLS.has(name)) return [{ kind: 'tool', name, input: describeInput(input), output }];
  // Without an exit code the command is still running, and its item comes when it ends.
  if (exitCode === undefined) return [];
  return [
    { kind: 'command', command: commandLine(input.cmd ?? input.command), output, failed: exitCode !== 0, exitCode },
  ];
}

function readOutput(text: string): { output: string; exitCode?: number } {
  const wrapped = text.startsWith('{"output"') ? parseObject(text) : undefined;
  if (wrapped)
    return { output: asString(wrapped.output) ?? '', exitCode: asNumber(asObject(wrapped.metadata).exit_code) };
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(text.slice(0, 300))?.[1];
  const start = code === undefined ? -1 : text.indexOf('\nOutput:\n');
  return {
    output: start < 0 ? text : text.slice(start + '\nOutput:\n'.length),
    exitCode: code === undefined ? undefined : Number(code),
  };
}
