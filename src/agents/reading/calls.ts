import { toPosix } from '../../util/index.ts';
import { type ConversationEvent, type EditEvent, openTodos } from '../conversation.ts';
import { asObjects, asString, describeInput, type Json } from './json.ts';

/** Matches an agent's names for the tools that matter to a handoff. */
export interface ToolPatterns {
  shell: RegExp;
  edit: RegExp;
  /** This tool replaces the whole list with its `todos`. */
  todos?: RegExp;
}

export interface ToolResult {
  output: string;
  /** True when the tool itself failed or was refused. */
  failed?: boolean;
  exitCode?: number;
  /** True when the tool is still running, or was cut off. */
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
const OLD_TEXT_KEYS = ['old_string', 'oldString', 'old_str', 'oldText', 'TargetContent'];
const NEW_TEXT_KEYS = [
  ...['new_string', 'newString', 'new_str', 'newText', 'ReplacementContent', 'new_source', 'code_edit'],
  ...['content', 'contents', 'file_text', 'CodeContent'],
];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a `*** Begin Patch` text changes. */
export function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
}

/** The lines that a diff, or one file's part of a `*** Begin Patch` text, adds. */
export function addedByPatch(patch: string, path?: string): string[] {
  const parts = patch.split(/^(?=\*\*\* (?:Add|Update|Delete) File: )/m);
  const isOfFile = (part: string): boolean =>
    !path || patchedFiles(part).some((file) => toPosix(`/${path}`).endsWith(toPosix(`/${file}`)));
  return parts.filter(isOfFile).flatMap((part) => part.match(/(?<=^\+)(?!\+\+ ).*/gm) ?? []);
}

/** The lines that an edit tool was given to write, without those that the replaced text had too. */
function addedBy(input: Json, path: string): string[] {
  const linesOf = (edit: Json, keys: string[]): string[] =>
    keys.flatMap((key) => asString(edit[key])?.split('\n') ?? []);
  const replaced = [input, ...asObjects(input.edits ?? input.ReplacementChunks)].flatMap((edit) => {
    const before = new Set(linesOf(edit, OLD_TEXT_KEYS));
    return linesOf(edit, NEW_TEXT_KEYS).filter((line) => !before.has(line));
  });
  return [...replaced, ...addedByPatch(asString(input.patch ?? input.patchText ?? input.input) ?? '', path)];
}

export function editOf(path: string, input: Json, error?: string): EditEvent {
  return { kind: 'edit', path, error, added: () => addedBy(input, path) };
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

export function eventsOfCall(names: ToolPatterns, { name, input, result, at }: ToolCall): ConversationEvent[] {
  const { output = '', failed, exitCode, isUnfinished } = result ?? {};
  const command = commandOfInput(input);
  // A command that was refused never ran, and says nothing about the code.
  if (names.shell.test(name) && command && (!failed || exitCode !== undefined)) {
    return [
      { kind: 'command', command, output, exitCode, failed: exitCode === undefined ? undefined : exitCode !== 0, at },
    ];
  }
  const paths = names.edit.test(name) && !isUnfinished ? pathsOfInput(input) : [];
  const error = failed ? output || 'failed' : undefined;
  if (paths.length > 0) return paths.map((path) => ({ ...editOf(path, input, error), at }));
  // A list that cannot be read has still replaced the one before it.
  if (names.todos?.test(name) && !failed && (!isUnfinished || Array.isArray(input.todos)))
    return [{ kind: 'todos', todos: openTodos(input.todos, 'content'), at }];
  return [{ kind: 'tool', name, input: describeCall(input), output, failed, at }];
}

/** A subagent's words are the model's, not the user's. Only what it changed belongs to the conversation. */
export function subagentEdits(event: ConversationEvent): ConversationEvent[] {
  return event.kind === 'edit' && !event.error ? [{ ...event, bySubagent: true }] : [];
}
