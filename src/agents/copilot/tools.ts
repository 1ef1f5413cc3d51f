import type { ConversationEvent } from '../conversation.ts';
import { describeCall, editOf, patchedFiles } from '../reading/calls.ts';
import { asNumber, asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { acceptedPlan } from '../reading/turns.ts';

const SHELL_TOOLS = new Set(['bash', 'powershell', 'local_shell']);
const EDIT_TOOLS = new Set(['edit', 'create', 'str_replace', 'insert', 'str_replace_editor', 'apply_patch']);
const EXIT_NOTE = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/;

/** The `data` of the event that started a tool. A free-form tool's arguments are a string. */
export function describeStart({ arguments: input }: Json): string {
  return asString(input) ?? describeCall(asObject(input));
}

/** The files that a call names, for one that failed and for versions without `fileEdits`. */
function targetsOf({ toolName, arguments: input }: Json): string[] {
  const { path, command, input: patch } = asObject(input);
  if (!EDIT_TOOLS.has(stringOf(toolName)) || command === 'view') return [];
  return typeof path === 'string' ? [path] : patchedFiles(asString(input) ?? asString(patch) ?? '');
}

/** What a tool did, from the `data` of its start and of its completion. */
export function eventsOfTool(call: Json, outcome: Json): ConversationEvent[] {
  const name = stringOf(call.toolName);
  const failed = outcome.success === false;
  const output = asString(failed ? asObject(outcome.error).message : asObject(outcome.result).content) ?? '';
  const tool: ConversationEvent = { kind: 'tool', name, input: describeStart(call), output, failed };
  if (/denied|rejected/.test(stringOf(asObject(outcome.error).code))) return [tool];
  if (SHELL_TOOLS.has(name)) return [commandEvent(describeStart(call), output, outcome)];

  // A patch that fails part of the way still reports what it wrote.
  const written = asObjects(outcome.fileEdits).flatMap(({ path }) => asString(path) ?? []);
  const paths = written.length > 0 ? written : targetsOf(call);
  const error = failed && written.length === 0 ? output || 'failed' : undefined;
  const input = typeof call.arguments === 'string' ? { patch: call.arguments } : asObject(call.arguments);
  if (paths.length > 0) return paths.map((path) => editOf(path, input, error));

  const isApproval = name === 'exit_plan_mode' && !failed && /^Plan approved/i.test(output);
  if (isApproval) return [acceptedPlan(asString(asObject(call.arguments).summary)) ?? tool];

  const question = asString(asObject(call.arguments).question ?? asObject(call.arguments).message);
  const answer = /^User (?:selected|responded): ([\s\S]+)/.exec(output)?.[1];
  return name === 'ask_user' && question && answer ? [{ kind: 'answer', question, answer }] : [tool];
}

/** A command that fails is still a `success`. One that is left running has no exit code. */
function commandEvent(command: string, report: string, outcome: Json): ConversationEvent {
  const note = EXIT_NOTE.exec(report.slice(-200));
  const exitCode = asNumber(asObject(outcome.shellExecution).exitCode) ?? (note ? Number(note[1]) : undefined);
  return {
    kind: 'command',
    command,
    output: note ? report.slice(0, -note[0].length) : report,
    failed: outcome.success === false || (exitCode === undefined ? undefined : exitCode !== 0),
    exitCode,
    byUser: outcome.isUserRequested === true,
  };
}
