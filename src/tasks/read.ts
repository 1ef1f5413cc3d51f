import type { Dirent } from 'node:fs';
import { resolve } from 'node:path';
import { parseDate } from '../markdown/index.ts';
import { matchById } from '../memory/index.ts';
import { listedPath, listStoreFolder, Merges, otherWorktrees, type Project, projectPath } from '../project/index.ts';
import { only, readText, UserError, unlessSkipped } from '../util/index.ts';
import { parseEntry, TASK_FILE } from './format.ts';
import { foldTask, lastUpdatedFirst, type Task, type TaskEntry } from './task.ts';

export const TASKS = 'tasks';

const CHOICES_SHOWN = 5;

const dayOf = (name: string): string | undefined => parseDate(name.slice(0, 10))?.toISOString();

/** Relative to the store. */
export const taskFolder = (id: string, isPrivate: boolean): string => `${isPrivate ? 'local/' : ''}${TASKS}/${id}`;

/** What is in a task's private folder and in its shared one, by name. The shared one counts when both have a name. */
function listBoth(project: Project, id: string): Map<string, { entry: Dirent; isPrivate: boolean }> {
  const list = (isPrivate: boolean): [string, { entry: Dirent; isPrivate: boolean }][] =>
    listStoreFolder(project, taskFolder(id, isPrivate)).map((entry) => [entry.name, { entry, isPrivate }]);
  return new Map([...list(true), ...list(false)]);
}

/** Links are never followed: one could lead anywhere. */
export function taskIds(project: Project): string[] {
  return [...listBoth(project, '')].flatMap(([name, { entry }]) => (entry.isDirectory() ? name : []));
}

/** A task as its files have it, and the path of the latest of them, if that is shared. */
interface StoredTask {
  task: Task;
  sharedFile?: string;
}

/** A damaged file loses only its own entry. Entries whose TASK.md was lost in a merge still make a task. */
function readTask(project: Project, id: string): StoredTask | undefined {
  const listed = listBoth(project, id);
  const files = [...listed.values()].filter(({ entry }) => entry.isFile() && /^[^.].*\.md$/i.test(entry.name));
  const isPrivate = files.some((file) => file.isPrivate);
  const pathOf = (name: string): string =>
    listedPath(project, `${taskFolder(id, listed.get(name)?.isPrivate ?? isPrivate)}/${name}`);
  if (files.length === 0) return undefined;
  const names = files.map(({ entry }) => entry.name).sort();
  const taskFile = names.find((name) => name.toLowerCase() === TASK_FILE.toLowerCase()) ?? TASK_FILE;
  const read = (name: string, fallbackDate: string): TaskEntry | undefined => {
    const path = pathOf(name);
    const parse = (): ReturnType<typeof parseEntry> => parseEntry(readText(path) ?? '', name === taskFile);
    const entry = unlessSkipped(project.host, projectPath(project, path), parse);
    return entry && { ...entry, date: entry.date ?? dayOf(name) ?? fallbackDate };
  };
  const firstDay = dayOf(id) ?? new Date(0).toISOString();
  const start = (names.includes(taskFile) && read(taskFile, firstDay)) || { date: firstDay };
  const later = names.flatMap((name) => {
    const entry = name !== taskFile && read(name, start.date);
    return entry ? { name, entry } : [];
  });
  later.sort((a, b) => Date.parse(a.entry.date) - Date.parse(b.entry.date));
  const task = foldTask(id, projectPath(project, pathOf(taskFile)), [start, ...later.map(({ entry }) => entry)]);
  return {
    task: { ...task, private: isPrivate || undefined },
    sharedFile: isPrivate ? undefined : projectPath(project, pathOf(later.at(-1)?.name ?? taskFile)),
  };
}

const readStored = (project: Project, ids = taskIds(project)): StoredTask[] =>
  ids.flatMap((id) => readTask(project, id) ?? []);

/** The merge of its branch completes a task. A later entry reopens it. */
function afterMerge({ isMerged }: Merges, { task, sharedFile }: StoredTask): Task {
  const changedFiles = (): string[] => task.files.map((file) => file.replace(/#.*/, ''));
  const work = { branch: task.branch, date: new Date(task.updatedAt), sharedFile, changedFiles };
  if (task.status === 'completed' || !isMerged(work)) return task;
  return { ...task, status: 'completed', merged: true, currentStep: undefined };
}

/** Returns the tasks with the most recently updated first. */
export function readTasks(project: Project): Task[] {
  const merges = new Merges(project);
  return readStored(project)
    .map((stored) => afterMerge(merges, stored))
    .sort(lastUpdatedFirst);
}

/** The open tasks that another worktree has and this one lacks, each with the project as it is there. */
export function tasksOfOtherWorktrees(project: Project): { task: Task; project: Project }[] {
  const known = new Set(taskIds(project));
  return otherWorktrees(project).flatMap(({ project: there }) => {
    const merges = new Merges(there);
    const ids = taskIds(there).filter((id) => !known.has(id) && known.add(id));
    return readStored(there, ids)
      .map((stored) => afterMerge(merges, stored))
      .filter(({ status }) => status !== 'completed')
      .map((task) => ({
        project: there,
        task: { ...task, path: projectPath(project, resolve(there.root, task.path)), worktree: there.root },
      }));
  });
}

/** The unfinished task that was last worked on in this branch. */
export function branchTask(project: Project, among?: Task[]): Task | undefined {
  const merges = new Merges(project);
  const { isHere } = merges.history;
  const worked = (among?.map((task) => ({ task })) ?? readStored(project)).flatMap((stored) => {
    const { task } = stored;
    const entry =
      task.status !== 'completed' &&
      task.timeline.findLast(({ branch, date }) => isHere({ branch, date: new Date(date) }));
    return entry ? { ...stored, updatedAt: entry.date } : [];
  });
  return worked.sort(lastUpdatedFirst).find((stored) => !afterMerge(merges, stored).merged)?.task;
}

/** The items that a selector names: by a task's id or its path, else by the start or the end of an id. */
export function matchTasks<T>(items: T[], selector: string, idOf: (item: T) => string): T[] {
  return matchById(items, /(?:^|[\\/])tasks[\\/]([^\\/]+)/.exec(selector)?.[1] ?? selector, idOf);
}

/** The ids of the project's tasks that a selector names. */
export const taskIdsNamed = (project: Project, selector: string): string[] =>
  matchTasks(taskIds(project), selector, String);

export function findInOtherWorktree(project: Project, selector: string): { task: Task; project: Project } | undefined {
  if (taskIdsNamed(project, selector).length > 0) return undefined;
  return only(tasksOfOtherWorktrees(project).filter(({ task }) => matchTasks([task.id], selector, String).length > 0));
}

/** The task with this id or, without one, this branch's. */
export function selectTask(project: Project, selector: string | undefined): Task {
  if (selector === undefined) {
    const task = branchTask(project);
    if (task) return task;
    throw new UserError('This branch has no open task.', "Give a task's id, or start one.");
  }
  const ids = taskIdsNamed(project, selector);
  if (ids.length > 1) {
    const choices = ids.slice(0, CHOICES_SHOWN).join(', ');
    throw new UserError(`"${selector}" fits ${ids.length} tasks.`, `Give more of the id: ${choices}.`);
  }
  const stored = ids[0] && readTask(project, ids[0]);
  if (stored) return afterMerge(new Merges(project), stored);
  const elsewhere = findInOtherWorktree(project, selector)?.task;
  if (elsewhere)
    throw new UserError(
      `That task is on the branch ${elsewhere.branch}, in another worktree.`,
      `Change it in ${elsewhere.worktree}.`,
    );
  throw new UserError(`No task of this project has the id "${selector}".`, 'List the tasks to see their ids.');
}
