import type { Usage } from '../ledger/index.ts';
import type { Host } from '../util/index.ts';
import type { Failure } from './failures.ts';
import type { Json } from './reading/json.ts';

/** A run without a terminal. It is always a new conversation. */
export interface HeadlessRequest {
  host: Host;
  /** The path of the agent's program. */
  program: string;
  /** The project's root, where the agent starts. */
  cwd: string;
  prompt: string;
  /** True allows edits and commands. Otherwise nothing may change, whatever the user's or project's settings allow. */
  write: boolean;
  model?: string;
  /** A new UUID, for an agent that lets its caller name the conversation. */
  sessionId: string;
  /** A private, empty folder for policy and output files. It is removed after `finish`. */
  folder: string;
  /** Runs the agent's program, or another, briefly in `cwd`, as for `--version`. `status` is null if it hung. */
  ask(args: string[], program?: string): Promise<{ status: number | null; output: string }>;
}

export type HeadlessEvent =
  /** The conversation's id as `transcripts.list` gives it. Send it as early as it is known. */
  | { kind: 'session'; id: string }
  /** A whole message of the agent's, not a fragment. */
  | { kind: 'text'; text: string }
  /** A tool call, with the argument that says most: a path or a command. */
  | { kind: 'tool'; name: string; input: string }
  /** A request failed and the agent will retry it. The caller decides how long to wait, and may end the agent. */
  | { kind: 'retry'; failure: Failure; delayMs?: number };

export interface HeadlessResult {
  /** The answer of a run that completed. By default it is the last `text` event. */
  text?: string;
  /** When left out, an exit code other than 0 is an `error`, explained by the end of stderr. */
  failure?: Failure;
  /** Entries are added up. Leave it out when unknown or incomplete: the caller then asks `transcripts.usage`. */
  usage?: Usage[];
  /** Tool calls that the agent refused for want of permission. */
  denied?: string[];
}

/** Reads what one run prints. */
export interface OutputReader {
  /** Takes each line of stdout as it comes. A line that is no JSON object comes as an empty one. */
  read(event: Json): HeadlessEvent[];
  /** Takes each line of stderr. */
  readError?(line: string): HeadlessEvent[];
  /** The runner calls this once a second, for an agent that retries in silence. */
  poll?(): Promise<HeadlessEvent[]>;
  /** The runner calls this once the agent has gone. `status` is null when it was ended from outside. */
  finish(status: number | null): HeadlessResult;
}

/** How to start one run, and how to read it. */
export interface HeadlessRun extends OutputReader {
  args: string[];
  /** These variables are added to the user's environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** The runner writes these files into the request's `folder` before the start. */
  files?: Record<string, string>;
  /** This is sent on stdin, which is then closed either way. */
  input?: string;
}

export interface Headless {
  /** Whether the agent itself can enforce a read-only run. If not, it only gets runs that may write. */
  canBeReadOnly: boolean;
  /** This never uses a flag that turns all permissions off. A `UserError` skips the agent, and says why. */
  prepare(request: HeadlessRequest): Promise<HeadlessRun>;
}
