import { asDate, asObjects, stringOf } from './reading/json.ts';

export type EndedBy = 'completed' | 'usage_limit' | 'interrupted' | 'error';

export interface Todo {
  text: string;
  status: 'pending' | 'in_progress';
}

export interface Ending {
  endedBy: EndedBy;
  message?: string;
  resetsAt?: Date;
  /** This is set while the agent is waiting to repeat the request. */
  retryAt?: Date;
}

export interface UserEvent {
  kind: 'user';
  text: string;
  /** True when the user typed it while the agent was working. */
  midTurn?: boolean;
  /** True for user input that is not a prompt: a custom slash command, or the reason for refusing a tool. */
  indirect?: boolean;
  /** This marks a goal that the user set, or a plan that they accepted. `text` is then the goal or the plan alone. */
  form?: 'goal' | 'plan';
}

export interface CommandEvent {
  kind: 'command';
  command: string;
  output: string;
  /** Undefined when the transcript does not say. */
  failed?: boolean;
  exitCode?: number;
  byUser?: boolean;
}

export interface EditEvent {
  kind: 'edit';
  /** Absolute, or relative to the conversation's folder. */
  path: string;
  /** Why the edit did not happen, if it did not. */
  error?: string;
  bySubagent?: boolean;
  /** The lines that the edit wrote, if known. This is a function, so that they never reach a journal by accident. */
  added?: () => string[];
}

/** One step of a conversation, in terms that fit every agent. `at` is an ISO time, where the transcript has one. */
export type ConversationEvent = { at?: string } & (
  | UserEvent
  | CommandEvent
  | EditEvent
  | { kind: 'assistant'; text: string }
  | { kind: 'tool'; name: string; input: string; output: string; failed?: boolean }
  /** The user's choice when the agent asked. */
  | { kind: 'answer'; question: string; answer: string }
  /** Every todo that is open now. */
  | { kind: 'todos'; todos: Todo[] }
  /** What the agent wrote when it compacted its context. */
  | { kind: 'summary'; text: string }
  /** The user has withdrawn the goal. */
  | { kind: 'goal-cleared' }
  /** A part of the transcript is in an unknown format, and only its plain messages were read. */
  | { kind: 'unknown-format' }
  /** The end of a turn. A conversation whose last turn has none was cut off. */
  | ({ kind: 'stop' } & Ending)
);

export type EmitEvent = (event: ConversationEvent) => void;

/** A conversation as a listing knows it, before it is read. */
export interface Conversation {
  agent: string;
  id: string;
  /** The name that the user gave it, else its first prompt. Not redacted. */
  title: string;
  /** The conversation's current folder. */
  cwd: string;
  /** The folder where the agent was started, if the transcript records it separately. */
  startedIn?: string;
  /** The last branch that the transcript names, and when it did. */
  branch?: { name: string; at: Date };
  /** The time of its last message. */
  updatedAt: Date;
  /** A copy of another agent's conversation, in which nothing has happened since. */
  isImport?: boolean;
  path: string;
  /** The subagents' transcripts, for an agent where finding them means opening every other transcript. */
  subagentFiles?: string[];
  /** True when `launch` cannot resume it, as for a conversation that began in the agent's app. */
  isNotResumable?: boolean;
}

/** A branch as a transcript's record names it. A detached HEAD is none. */
export function branchNamed(name: unknown, time: unknown): Conversation['branch'] {
  const at = asDate(time);
  return typeof name === 'string' && name && name !== 'HEAD' && at ? { name, at } : undefined;
}

/** Keeps the open todos of an agent's list, whatever it calls their states. `textKey` is the field with their words. */
export function openTodos(list: unknown, textKey = 'text'): Todo[] {
  return asObjects(list).flatMap(({ [textKey]: text, status }): Todo[] => {
    if (typeof text !== 'string' || /complete|done|cancel|delete/i.test(stringOf(status))) return [];
    return [{ text, status: /progress/i.test(stringOf(status)) ? 'in_progress' : 'pending' }];
  });
}
