import { previewHandoff } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { rankByWords, wordsOfTask } from './continue/rank.ts';
import { otherProjects, type WorkScope } from './known-projects.ts';
import { branchTask, findInOtherWorktree, readTasks, selectTask, tasksOfOtherWorktrees } from './read.ts';
import { taskSource } from './source.ts';
import { checkStatus, lastUpdatedFirst, summaryOf, type Task, type TaskSummary } from './task.ts';

export interface TaskFilters {
  status?: string;
  /** Words to look for. The best match then comes first. */
  query?: string;
  /** True to include the other projects in which this user has tasks. */
  allProjects?: boolean;
  limit?: number;
}

export interface TaskList {
  tasks: TaskSummary[];
  /** How many pass the filters, before the limit. */
  total: number;
}

export interface ShownTask extends Task {
  /** The older entries that the timeline leaves out. */
  omitted: number;
  handoff_markdown?: string;
}

/** The last updated first. Without a project, those of every known one. */
export function listTasks(where: WorkScope, { status, query, allProjects, limit }: TaskFilters = {}): TaskList {
  const wanted = status && !/^(?:all|any)$/i.test(status) ? checkStatus(status) : undefined;
  const others = allProjects || !where.project ? otherProjects(where) : [];
  const tasks = [
    ...(where.project ? readTasks(where.project) : []),
    ...(where.project ? tasksOfOtherWorktrees(where.project).map(({ task }) => task) : []),
    ...others.flatMap((other) => readTasks(other).map((task) => ({ ...task, project: other.root }))),
  ];
  // All worktrees of a repository share its private tasks.
  const isRepeat = (task: Task): boolean => {
    const first = tasks.find(({ id }) => id === task.id);
    return first !== task && (task.private === true || first?.worktree !== undefined);
  };
  const passing = tasks
    .filter((task) => !isRepeat(task))
    .filter((task) => !wanted || task.status === wanted)
    .sort(lastUpdatedFirst);
  const found = query?.trim() ? rankByWords(passing, query, wordsOfTask).map(({ item }) => item) : passing;
  return { tasks: found.slice(0, limit).map(summaryOf), total: found.length };
}

/** The task with this id or, without one, this branch's, else the last updated. `limit` keeps the latest entries. */
export async function showTask(
  project: Project,
  selector: string | undefined,
  { limit, withHandoff }: { limit?: number; withHandoff?: boolean } = {},
): Promise<ShownTask> {
  const tasks = selector === undefined ? readTasks(project) : [];
  const elsewhere = selector === undefined ? undefined : findInOtherWorktree(project, selector);
  const task = elsewhere?.task ?? branchTask(project, tasks) ?? tasks[0] ?? selectTask(project, selector);
  const timeline = limit ? task.timeline.slice(-limit) : task.timeline;
  const owner = elsewhere?.project ?? project;
  const handoff = withHandoff ? await previewHandoff(owner, taskSource(owner, task)) : undefined;
  return { ...task, timeline, omitted: task.timeline.length - timeline.length, handoff_markdown: handoff };
}
