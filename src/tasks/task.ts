import { pick, UserError, unique } from '../util/index.ts';

export const TASK_STATUSES = ['active', 'paused', 'blocked', 'completed'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

/** One update to a task. Notes, decisions and files are added; the other fields replace their old values. */
export interface TaskChange {
  /** What was done. */
  text?: string;
  title?: string;
  goal?: string;
  status?: string;
  notes?: string;
  decisions?: string[];
  files?: string[];
  /** An empty string clears the current step, and an empty list clears the next steps. */
  currentStep?: string;
  nextSteps?: string[];
  by?: string;
  /** True when the change came through MCP, where an agent is asked to use the user's words. */
  isFromAgent?: boolean;
}

/** One file of a task. */
export interface TaskEntry extends TaskChange {
  status?: TaskStatus;
  date: string;
  branch?: string;
}

export interface TaskSummary {
  id: string;
  /** The task's TASK.md, relative to the project root. */
  path: string;
  title: string;
  status: TaskStatus;
  /** Who last worked on it, and on which branch. */
  by?: string;
  branch?: string;
  updatedAt: string;
  currentStep?: string;
  /** True when the task is on this machine alone, until `mixai share`. */
  private?: true;
  /** True when it counts as completed because its branch was merged. */
  merged?: true;
  /** For a task that only another worktree has, that worktree's folder. */
  worktree?: string;
  /** The root of the task's project, if that is not the current project. */
  project?: string;
}

export interface Task extends TaskSummary {
  goal: string;
  createdAt: string;
  nextSteps: string[];
  notes: string[];
  decisions: string[];
  files: string[];
  /** Oldest first, starting with the task's creation. */
  timeline: TaskEntry[];
}

const STATUS_WORDS: Record<TaskStatus, RegExp> = {
  active: /^(?:active|open|started|in.?progress)$/i,
  paused: /^(?:paused|on.?hold)$/i,
  blocked: /^blocked$/i,
  completed: /^(?:completed?|done|finished|closed)$/i,
};

export function matchStatus(word: string): TaskStatus | undefined {
  return TASK_STATUSES.find((status) => STATUS_WORDS[status].test(word.trim()));
}

export function checkStatus(word: string): TaskStatus {
  const status = matchStatus(word);
  if (status) return status;
  throw new UserError(`A task cannot be "${word}".`, `Use one of: ${TASK_STATUSES.join(', ')}.`);
}

/** New steps reopen a completed task. They may come from a branch that never saw it completed. */
function statusAfter(status: TaskStatus, entry: TaskEntry): TaskStatus {
  const hasSteps = Boolean(entry.currentStep || entry.nextSteps?.length);
  return entry.status ?? (status === 'completed' && hasSteps ? 'active' : status);
}

/** The state that a task's entries add up to. */
export function foldTask(id: string, path: string, timeline: TaskEntry[]): Task {
  const latest = <Key extends keyof TaskEntry>(key: Key): TaskEntry[Key] | undefined =>
    timeline.findLast((entry) => entry[key] !== undefined)?.[key];
  const gathered = (key: 'notes' | 'decisions' | 'files'): string[] =>
    unique(timeline.flatMap((entry) => entry[key] ?? []));
  const title = latest('title') ?? id;
  const status = timeline.reduce(statusAfter, 'active');
  return {
    id,
    path,
    title,
    status,
    by: timeline.at(-1)?.by,
    branch: timeline.at(-1)?.branch,
    updatedAt: latest('date') ?? '',
    currentStep: (status !== 'completed' && latest('currentStep')) || undefined,
    goal: latest('goal') ?? title,
    createdAt: timeline[0]?.date ?? '',
    nextSteps: latest('nextSteps') ?? [],
    notes: gathered('notes'),
    decisions: gathered('decisions'),
    files: gathered('files'),
    timeline,
  };
}

export function summaryOf(task: Task): TaskSummary {
  return {
    ...pick(task, 'id', 'path', 'title', 'status', 'by', 'branch', 'updatedAt', 'currentStep'),
    ...pick(task, 'private', 'merged', 'worktree', 'project'),
  };
}

export const lastUpdatedFirst = (a: { updatedAt: string }, b: { updatedAt: string }): number =>
  Date.parse(b.updatedAt) - Date.parse(a.updatedAt);
