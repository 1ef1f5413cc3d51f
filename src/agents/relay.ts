import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { type Host, readText } from '../util/index.ts';
import type { Conversation, Ending } from './conversation.ts';
import type { NamedPermission } from './permissions/permission.ts';

/** One of an allowance's periods, such as five hours or a week. */
export interface UsageWindow {
  usedPercent: number;
  resetsAt?: Date;
}

/** One start of an agent by `mixai relay`. */
export interface RelayRequest {
  host: Host;
  /** The path of the agent's program. */
  program: string;
  cwd: string;
  /** The user's arguments for this agent. They lack `conversationFlags` once the relay chooses the conversation. */
  args: string[];
  /** The earlier conversation that the relay opens, and what is to be sent in it. */
  resume?: { session: string; prompt?: string };
  /** A private, empty folder that lasts as long as the agent runs. */
  folder: string;
  /** The message that asks the agent for its handoff note, unless that is turned off. */
  noteRequest?: string;
  /** Runs the agent's program briefly, as for `--help`. `status` is null if it hung. */
  ask(args: string[]): Promise<{ status: number | null; output: string }>;
}

/** The agent that the relay started, and its children. */
export interface AgentProcesses {
  /** The outermost first, so that the agent comes before any other that it started. */
  ids: number[];
  /** The matching files that the outermost process with any has open. None on Windows. */
  openFiles(pattern: RegExp): string[];
}

/** What the running agent reports about itself. An empty report means that it has no conversation yet. */
export interface AgentReport {
  /** The conversation that is open in this terminal, as `transcripts.list` names it. */
  session?: string;
  /** Its transcript, which the relay then reads through `hooks.follow` as it grows. */
  transcript?: string;
  /** For an agent whose transcript does not tell: how its last request failed, or false if it did not. */
  failure?: (Ending & { at: Date }) | false;
  windows?: UsageWindow[];
}

/** How to start an agent so that it can be followed. Nothing here may widen its permissions. */
export interface RelayLaunch {
  /** These replace the request's arguments, and include them. */
  args?: string[];
  /** These variables are added to the user's environment. */
  env?: NodeJS.ProcessEnv;
  /** These files exist while the agent runs. A relative path is within the request's `folder`. */
  files?: Record<string, string>;
  /** True when these files send the prompt of `resume`, so that the agent has only to `reopen` the conversation. */
  sendsPrompt?: boolean;
  /** The relay calls this twice a second, so it must be cheap. With no answer it goes by `transcripts`. */
  look?(processes: AgentProcesses): AgentReport | undefined;
}

/** What an agent does without asking, from the least to the most. */
export const FREEDOMS = ['asks', 'edits', 'reviewed', 'sandboxed', 'anything'] as const;

export interface Permissions {
  freedom: (typeof FREEDOMS)[number];
  denied: NamedPermission[];
}

/** Every part is optional: an agent with `launch` and `transcripts` can be relayed. */
export interface Relay {
  /** The arguments by which the user chooses a conversation, such as `--continue`. Only the first start gets them. */
  conversationFlags?: string[];
  prepare?(request: RelayRequest): Promise<RelayLaunch> | RelayLaunch;
  /** Arguments that open a conversation and send nothing. */
  reopen?(session: string, args: string[]): string[];
  /** Whether the relay can go on in a conversation, where `prepare` can do more than the agent's `launch`. */
  canResume?(host: Host, conversation: Conversation): boolean;
  /** Arguments of a brief call that gives the running agent a message between turns. */
  message?(session: string, text: string): string[];
  /** What the agent may do, by its settings and these arguments. This opens no credential file. */
  permissions?(host: Host, cwd: string, args: string[]): Permissions;
}

/** This variable gives the agent and its hooks the `folder` of its request. */
export const RELAY_VARIABLE = 'MIXAI_RELAY';

/** A plugin that `sendsPrompt` finds the request's `resume` in this file, as JSON. Whichever process removes it sends it. */
export const RESUME_FILE = 'resume.json';

/** The relay puts this file in `folder` to request a note. The process that renames it passes the request on. */
export const NOTE_REQUEST_FILE = 'note-request';

/** The words that ask this conversation for its note, if they are due and nobody has taken them. */
export function takeNoteRequest(folder: string, session: string): string | undefined {
  const path = join(folder, NOTE_REQUEST_FILE);
  try {
    const [addressee, ...lines] = (existsSync(path) && readText(path)?.split('\n')) || [];
    if (addressee !== session) return undefined;
    renameSync(path, `${path}.taken`);
    return lines.join('\n');
  } catch {
    return undefined;
  }
}
