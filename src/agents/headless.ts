import type { Host } from '../util/index.ts';
import type { Usage } from './usage.ts';

/**
 * Why an agent stopped. `usage_limit` covers quotas and rate limits, and `unavailable` a model that cannot be reached.
 * Only `error`, a task that simply failed, keeps the work from going to the next agent.
 */
export type FailureReason = 'usage_limit' | 'overloaded' | 'signed_out' | 'unavailable' | 'error';

export interface Failure {
  reason: FailureReason;
  message: string;
  resetsAt?: Date;
}

/** A run without a terminal. It is always a new conversation. */
export interface HeadlessRequest {
  host: Host;
  /** The path of the agent's program. */
  program: string;
  /** The project's root, where the agent starts. */
  cwd: string;
  prompt: string;
  /** Edits and commands are allowed. If not, nothing may change, whatever the user's or project's settings allow. */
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
  /** A request failed and the agent will repeat it. The caller decides how long to bear that, and may end the agent. */
  | { kind: 'retry'; failure: Failure; delayMs?: number };

export interface HeadlessResult {
  /** The answer. */
  text: string;
  /** When left out, an exit code other than 0 is an `error`, explained by the end of stderr. */
  failure?: Failure;
  /** Entries are added up. Leave it out when unknown or incomplete: the caller then asks `transcripts.usage`. */
  usage?: Usage[];
  /** Tool calls that the agent refused for want of permission. */
  denied?: string[];
}

/** How to start one run, and how to read it. */
export interface HeadlessRun {
  args: string[];
  /** Added to the user's environment. `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Written before the start, by path within the request's `folder`. */
  files?: Record<string, string>;
  /** Sent on stdin, which is then closed either way. */
  input?: string;
  /** Takes each line of output as it comes. */
  read(line: string, stream: 'stdout' | 'stderr'): HeadlessEvent[];
  /** Asked once a second, for an agent that retries in silence. */
  poll?(): Promise<HeadlessEvent[]>;
  /** Called once the agent has gone. `status` is null when it was ended from outside. */
  finish(status: number | null): HeadlessResult;
}

export interface Headless {
  /** Whether the agent's own means can hold it to read-only. If not, it only gets runs that may write. */
  canBeReadOnly: boolean;
  /** This never uses a flag that turns all permissions off. A `UserError` skips the agent, and says why. */
  prepare(request: HeadlessRequest): Promise<HeadlessRun>;
}

const WORDINGS: [FailureReason, RegExp][] = [
  ['usage_limit', /\b429\b|(?:usage|rate)[ _-]?limit|quota|too many requests|credit balance|out of credits/i],
  ['signed_out', /\b401\b|unauthori[sz]ed|authenticat|not (?:logged|signed) in|(?:log|sign) ?in again|api[ _-]?key/i],
  ['overloaded', /\b(?:50[0234]|529)\b|overloaded|at capacity|high demand/i],
  [
    'unavailable',
    /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|fetch failed|connection (?:error|failed)|error sending request|stream disconnected/i,
  ],
];

/** What an error of the model's API means: by its HTTP status where there is one, else by its words. */
export function failureReason(message: string, httpStatus?: number): FailureReason {
  if (httpStatus === 429 || httpStatus === 402) return 'usage_limit';
  if (httpStatus === 401) return 'signed_out';
  if (httpStatus !== undefined && httpStatus >= 500) return 'overloaded';
  return WORDINGS.find(([, wording]) => wording.test(message))?.[0] ?? 'error';
}
