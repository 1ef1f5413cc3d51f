import type { Host } from '../util/index.ts';
import type { LaunchRequest } from './launch.ts';

export interface NativeMessage {
  role: 'user' | 'assistant';
  /** The text is redacted, and never empty. */
  text: string;
  /** The time is later than that of the message before, and not in the future. */
  at: Date;
}

export interface NativeRequest {
  host: Host;
  /** Where the agent will be started. */
  cwd: string;
  title: string;
  /** The messages strictly alternate, starting with the user's and ending with the assistant's. */
  messages: NativeMessage[];
  /** Asks the installed program, which takes a moment. */
  version(): Promise<string | undefined>;
}

interface NativeFile {
  content: string;
}

/** A file to put into the agent's own store, for an agent with no import. The path must be new. */
export interface StoredConversation extends NativeFile {
  by: 'store';
  path: string;
  id: string;
}

/** A file for the agent's import command. */
export interface ImportedConversation extends NativeFile {
  by: 'command';
  fileName: string;
  args(file: string): string[];
  /** The import runs in the project only if it must, since a project's own settings can make an agent run code. */
  runsInProject?: boolean;
  /** The new conversation's id, from what the command printed. */
  readId(output: string): string | undefined;
  /** How to open it, where `Agent.launch` with `resume` will not do. */
  launch?(request: LaunchRequest): string[];
}

/** A file that the agent imports as it starts. It then waits for the user to type. */
export interface OpenedConversation extends NativeFile {
  by: 'launch';
  fileName: string;
  args(file: string, extraArgs: string[]): string[];
}

export type NativeConversation = StoredConversation | ImportedConversation | OpenedConversation;

export interface Native {
  /** Formats a conversation as a new one for this agent. It writes nothing, and throws when in doubt. */
  describe(request: NativeRequest): NativeConversation | Promise<NativeConversation>;
}

export function jsonLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
