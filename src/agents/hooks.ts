import type { Host } from '../util/index.ts';
import type { ConversationEvent, EmitEvent } from './conversation.ts';
import type { Json } from './reading/json.ts';

/** A moment of a conversation, in terms that fit every agent. `tool` stands for edits and commands too. */
export type HookKind = 'session-start' | 'prompt' | 'response' | 'tool' | 'before-compaction' | 'session-end';

/** One of an agent's own events that mixai listens to. Register it as `mixai hook AGENT NAME`. */
export interface WantedHook {
  /** The event's name, as the agent's configuration spells it. */
  name: string;
  kind: HookKind;
  /** The agent's `matcher` gets this, so that no process starts for what mixai would ignore. */
  matcher?: string;
  /** True when text in the hook's answer reaches the model. */
  takesContext?: boolean;
  /** True when that text lasts for only one call of the model, so that it is given again at each. */
  contextExpires?: boolean;
}

/** What a payload says. */
export interface HookPayload {
  session?: string;
  cwd?: string;
  transcript?: string;
  /** Why a session starts. */
  source?: string;
  /** True for a later call of the model within a turn, at which there is nothing new to note. */
  isMidTurn?: boolean;
  /** What was said or done: the prompt, the reply, an edit, a command, the end of the turn. */
  steps: ConversationEvent[];
}

export interface HookReply {
  /** Text that the model is given. */
  context?: string;
  /** Text that the user is shown. */
  notice?: string;
}

/** Turns the records of a transcript into events, starting at any turn. */
export interface TranscriptFollower {
  /** Whether a line can be passed over without parsing it. */
  skips?(line: string): boolean;
  read(record: Json): void;
  finish?(): void;
  /** Whether the records rewound earlier turns. */
  wasRewound?(): boolean;
  /** How much of its allowance the agent has used, if the records said. */
  usedPercent?(): number | undefined;
}

export interface Hooks {
  events: WantedHook[];
  /** The name of a payload's event, where it is not in `hook_event_name` or is spelled another way. */
  nameOf?(payload: Json, given: string | undefined): string | undefined;
  /** Undefined for what is not part of the user's conversation. */
  parse(payload: Json, hook: WantedHook, host: Host): HookPayload | undefined;
  /** What to print, if anything. It never blocks the agent or starts another turn. */
  answer(reply: HookReply, hook: WantedHook): Json | undefined;
  /** Reads on in a transcript of JSON Lines that is only ever appended to. */
  follow?(
    host: Host,
    conversation: { session: string; transcript: string; offset: number },
    emit: EmitEvent,
  ): Promise<TranscriptFollower>;
}
