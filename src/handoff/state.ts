import type { Ending, Todo } from '../agents/index.ts';
import type { Check } from './extract/check.ts';

/** The speaker of the user's messages. Any other speaker is an agent's name. */
export const USER = 'User';

export interface Message {
  speaker: string;
  text: string;
  /** Set when it is not an ordinary message. A `failure` is mixai's line about a command that never succeeded. */
  form?: 'goal' | 'plan' | 'summary' | 'failure';
  /** For the user's messages: a request, a short reply that means nothing alone, or a mere "continue". */
  role?: 'request' | 'reply' | 'nudge';
  /** For a reply: the end of the agent's message that it answers. */
  question?: Message;
  /** For a request: true when files were edited for it. */
  hasEdits?: boolean;
  /** True for what an earlier handoff quoted. Its rules and decisions were taken then. */
  isCarried?: boolean;
}

export interface Choice {
  text: string;
  byUser: boolean;
}

/** What one handoff passes to the next in a chain. */
export interface CarriedWork {
  /** The current request. */
  objective: string;
  /** The conversation, oldest first. */
  messages: Message[];
  /** The user's instructions that clearly still apply. */
  instructions: string[];
  todos: Todo[];
  /** The decisions and notes come from the task that the work started as. */
  decisions: string[];
  notes: string[];
  files: string[];
  checks: Check[];
}

/** The facts that a task states explicitly. For a conversation they have to be inferred. */
export interface TrackedWork {
  id: string;
  title: string;
  objective: string;
  /** A sentence on the work's status, which replaces how the last turn ended. */
  standing: string;
  decisions: string[];
  notes: string[];
  /** Oldest first. */
  progress: string[];
}

/** All that a checkpoint says about the work, before it is fitted to a budget. */
export interface WorkState extends CarriedWork {
  ending: Ending;
  /** True when the agent said and did nothing after the user's last message. */
  isUnanswered: boolean;
  /** True when a part of the transcript gave only its plain messages. */
  hasUnknownFormat?: boolean;
  /** What has happened since the todo list was last written. Undefined for a task, whose list is always current. */
  todoAge?: { messages: number; actions: number; isCarried: boolean };
  /** What the agent wrote down when it was asked where it was, and how many steps it took afterwards. */
  ownNote?: { text: string; stepsSince: number };
  /** What the agent last said that it would do. */
  nextSteps: string[];
  /** What is worded as a rule or a choice and was not taken back. Records are proposed from it. */
  statements: { instructions: string[]; decisions: Choice[] };
  /** The sentences that state a choice which a later one turned down. */
  replaced: string[];
  /** The handoff that this conversation started from. */
  parent?: string;
  userTurns: string[];
  tracked?: TrackedWork;
}

/** Makes `objective` the current request, and moves the detected request to the earlier ones. */
export function withObjective(work: WorkState, objective: string): WorkState {
  const request: Message = { speaker: USER, text: objective, role: 'request' };
  return { ...work, objective, messages: [...work.messages, request] };
}
