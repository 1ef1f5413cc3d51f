import { type ConversationEvent, openTodos } from '../conversation.ts';
import { asObjects, asString, describeInput, type Json } from './json.ts';

/** What an agent calls the tools that matter to a handoff. */
export interface ToolNames {
  shell: RegExp;
  edit: RegExp;
  /** One that replaces the whole list with its `todos`. */
  todos?: RegExp;
}

export interface ToolResult {
  output: string;
  /** The tool itself failed or was refused. */
  failed?: boolean;
  exitCode?: number;
  /** Still running, or cut off. */
  isUnfinished?: boolean;
}

export interface ToolCall {
  name: string;
  input: Json;
  /** Undefined where the transcript keeps no results. */
  result?: ToolResult;
  at?: string;
}

export const UNFINISHED: ToolResult = { output: '', isUnfinished: true };

const PATH_KEYS = [
  ...['file_path', 'filePath', 'path', 'target_file', 'target_notebook', 'relativeWorkspacePath'],
  ...['TargetFile', 'AbsolutePath', 'Path', 'DirectoryPath', 'SearchPath'],
];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a `*** Begin Patch` text changes. */
export function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}

export function pathsOfInput(input: Json): string[] {
  const path = PATH_KEYS.map((key) => asString(input[key])).find(Boolean);
  return path ? [path] : patchedFiles(asString(input.patch ?? input.patchText) ?? '');
}

export function commandOfInput(input: Json): string | undefined {
  return asString(input.command ?? input.CommandLine);
}

/** The argument that says most about a call. */
export function describeCall(input: Json): string {
  return commandOfInput(input) ?? (pathsOfInput(input).join(', ') || describeInput(input));
}

export function eventsOfCall(names: ToolNames, { name, input, result, at }: ToolCall): ConversationEvent[] {
  const { output = '', failed, exitCode, isUnfinished } = result ?? {};
  const command = commandOfInput(input);
  // A command that was refused never ran, and says nothing about the code.
  if (names.shell.test(name) && command && (!failed || exitCode !== undefined)) {
    return [
      { kind: 'command', command, output, exitCode, failed: exitCode === undefined ? undefined : exitCode !== 0, at },
    ];
  }
  const paths = names.edit.test(name) && !isUnfinished ? pathsOfInput(input) : [];
  if (paths.length > 0)
    return paths.map((path) => ({ kind: 'edit', path, error: failed ? output || 'failed' : undefined, at }));
  // A list that cannot be read has still replaced the one before it.
  if (names.todos?.test(name) && !failed && (!isUnfinished || Array.isArray(input.todos))) {
    const todos = asObjects(input.todos).map(({ content, status }) => ({ text: content, status }));
    return [{ kind: 'todos', todos: openTodos(todos), at }];
  }
  return [{ kind: 'tool', name, input: describeCall(input), output, failed, at }];
}

/** A subagent's words are the model's, not the user's. Only what it changed belongs to the conversation. */
export function subagentEdits(event: ConversationEvent): ConversationEvent[] {
  return event.kind === 'edit' && !event.error ? [{ ...event, bySubagent: true }] : [];
}
