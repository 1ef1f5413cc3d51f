import type { Ending, Todo } from '../agents/index.ts';
import type { Instruction } from '../memory/index.ts';
import type { Check } from './digest/checks.ts';

export interface Exchange {
  speaker: string;
  text: string;
}

/** What one handoff passes to the next in a chain. */
export interface CarriedWork {
  objective: string;
  /** What the user asked for since stating the objective, oldest first. */
  followUps: string[];
  instructions: Instruction[];
  todos: Todo[];
  decisions: string[];
  /** Those of the task that the work started as. */
  notes: string[];
  failures: string[];
  files: string[];
  checks: Check[];
}

/** What a task states outright, and a conversation leaves to be worked out. */
export interface TrackedWork {
  id: string;
  title: string;
  objective: string;
  /** Its status in a sentence, which stands in for how the last turn ended. */
  standing: string;
  decisions: string[];
  notes: string[];
  /** Oldest first. */
  progress: string[];
}

/** All that a checkpoint says about the work, before it is fitted to a budget. */
export interface WorkState extends CarriedWork {
  earlierTasks: string[];
  ending: Ending;
  /** Steps that the agent itself named as still to do. */
  nextSteps: string[];
  /** Oldest first. */
  exchanges: Exchange[];
  /** The agent's own summary at its last compaction. */
  summary?: string;
  /** The handoff that this conversation started from. */
  parent?: string;
  userTurns: string[];
  tracked?: TrackedWork;
}
