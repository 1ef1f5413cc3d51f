import type { ProjectFolders } from '../project/index.ts';
import type { Host } from '../util/index.ts';
import type { Conversation, EmitEvent } from './conversation.ts';
import type { Guards } from './guards.ts';
import type { Headless } from './headless.ts';
import type { Hooks } from './hooks.ts';
import type { LaunchRequest } from './launch.ts';
import type { AgentLayout } from './layout.ts';
import type { Native } from './native.ts';
import type { Registration } from './registration.ts';
import type { Relay } from './relay.ts';
import type { UsageRecord } from './usage.ts';

export type { LaunchRequest, ProjectFolders };
export type Auth = 'yes' | 'no' | 'unknown';

/** How much of its allowance an agent has used, as its newest transcript tells. */
export interface Allowance {
  limitedUntil?: Date;
  /** The time of its last model call, in any project. */
  lastCallAt?: Date;
  /** True when the last call met a limit, and the agent gave no reset time. */
  hasOpenLimit?: boolean;
  usedPercent?: number;
}

export interface Transcripts {
  /** Where `list` looks, for messages. */
  locations(host: Host): string[];
  /** The project's conversations in which the user said something, in any order. Never a subagent's. */
  list(host: Host, folders: ProjectFolders): Promise<Conversation[]>;
  /** Streams a conversation as it stands now: without rewound turns, with those before a compaction or fork. */
  read(host: Host, conversation: Conversation, emit: EmitEvent): Promise<void>;
  /** True when even a rewind only adds to a transcript of JSON lines, so that one which loses turns is damaged. */
  onlyAppends?: boolean;
  allowance?(host: Host): Promise<Allowance>;
  /** The model calls of a conversation and its subagents, rewound ones included. One report shares a `cache`. */
  usage?(host: Host, conversation: Conversation, cache?: Map<string, unknown>): Promise<UsageRecord[]>;
}

/** The signs that an agent may have left conversations on a machine. A test checks them against its `locations`. */
interface Traces {
  /** Matches the variables that can move its data anywhere. */
  variables?: RegExp;
  /** Folders in the home folder. */
  home?: string[];
  /** Folders where apps keep their data. */
  apps?: string[];
}

export interface App {
  /** Once the app has run on this machine, one of these exists. */
  dataFolders(host: Host): string[];
  /** Names of a program that opens the app on the folder that it is given, and returns. The newest is first. */
  commands?: string[];
  /** True for a chat app, which cannot be told to read a file of the project. */
  cannotReadFiles?: boolean;
}

/** The files at a project's root that an agent puts before its model at the start of every conversation. */
export interface Instructions {
  /** All that exist are loaded. The first is the one to create. */
  files: string[];
  /** The agent loads this file only while none of `files` exists. */
  fallback?: string;
  /** The agent loads this file instead of `files`, if it exists. */
  override?: string;
  /** A setting in a JSON file of the project that replaces `files`. */
  setting?: { path: string; key: string[] };
  /** True when the agent replaces `@path` in these files with that file's text. */
  expandsImports?: boolean;
  /** Another agent's files whose imports it expands even when it has loaded their target already. */
  repeatsImportsIn?: string[];
  /** Files and folders by which a project shows that this agent is used on it. */
  signs: string[];
}

/** An agent only describes and parses; callers start processes. It omits the members that it does not support. */
export interface Agent {
  id: string;
  name: string;
  /** Other names by which users know it, in lower case. */
  aliases?: string[];
  /** Names of its program, the most certain first. */
  commands: string[];
  /** Matches the client name that the agent gives to an MCP server. */
  mcpClient?: RegExp;
  /** How to install the agent. */
  install: string;
  /** A command that tells whether the user is signed in, and spends nothing. */
  auth?: { args: string[]; read(result: { status: number | null; output: string }, host: Host): Auth };
  /** For an agent with no such command: whether the machine shows signs of a login. It opens no credential file. */
  hasLogin?(host: Host): boolean;
  /** Arguments that open it in a terminal and send the prompt. */
  launch?(request: LaunchRequest): string[];
  /** True when `launch` opens a window and returns, so that the agent is not in the terminal. */
  opensApp?: boolean;
  /** What `launch` cannot do with an existing conversation. */
  cannot?: ('resume' | 'fork')[];
  /** Its desktop app, where that can be installed without the program. */
  app?: App;
  /** A link that opens its desktop app with the prompt filled in. */
  deepLink?: { maxChars: number; url(request: { host: Host; prompt: string; cwd: string }): string };
  /** What the user should know when they leave it at a usage limit. */
  limitWarning?: string;
  instructions?: Instructions;
  /** How much of these instruction files the agent loads. `check` reports any excess. */
  loadLimit?: { files: RegExp; size: number; unit: 'bytes' | 'characters'; setting?: { file: string; key: string } };
  /** Where and how it keeps MCP servers, rules, skills and commands. */
  layout(): Promise<AgentLayout>;
  /** Where and how it keeps subagents, permissions, ignore files and hooks. */
  guards?(): Promise<Guards>;
  /** Where and how mixai's hooks are registered with it, and what it then asks the user. */
  registration(): Promise<Registration>;
  /** Why some of its conversations can never be read. */
  unreadable?: string;
  /** The events that it reports to a command, and how that command answers. */
  hooks?(): Promise<Hooks>;
  /** For an agent that also runs other agents' hooks: whether it is the one that sent this payload. */
  sentHook?(payload: Record<string, unknown>, env: Host['env']): boolean;
  transcripts?(): Promise<Transcripts>;
  traces?: Traces;
  /** The folders in which it keeps its own notes on a project, as markdown. */
  notes?(): Promise<{ noteFolders(host: Host, folders: ProjectFolders): string[] }>;
  /** How it runs a task with no terminal. */
  headless?(): Promise<Headless>;
  /** How to give it another agent's conversation as one of its own. */
  native?(): Promise<Native>;
  /** What helps `mixai relay` to follow it in a terminal. */
  relay?(): Promise<Relay>;
}
