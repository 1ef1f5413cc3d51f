import type { Dirent } from 'node:fs';
import { BranchHistory } from '../git/index.ts';
import { parseDate } from '../markdown/index.ts';
import { matchById } from '../memory/index.ts';
import { listedPath, listStoreFolder, type Project, projectPath } from '../project/index.ts';
import { errorMessage, readText, UserError } from '../util/index.ts';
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

/** A damaged file costs that one entry. Progress that outlived its TASK.md in a merge is still a task. */
function readTask(project: Project, id: string): Task | undefined {
  const listed = listBoth(project, id);
  const files = [...listed.values()].filter(({ entry }) => entry.isFile() && /^[^.].*\.md$/i.test(entry.name));
  const isPrivate = files.some((file) => file.isPrivate);
  const pathOf = (name: string): string =>
    listedPath(project, `${taskFolder(id, listed.get(name)?.isPrivate ?? isPrivate)}/${name}`);
  if (files.length === 0) return undefined;
  const names = files.map(({ entry }) => entry.name).sort();
  const taskFile = names.find((name) => name.toLowerCase() === TASK_FILE.toLowerCase()) ?? TASK_FILE;
  const read = (name: string, fallbackDate: string): TaskEntry | undefined => {
    try {
      const entry = parseEntry(readText(pathOf(name)) ?? '', name === taskFile);
      return { ...entry, date: entry.date ?? dayOf(name) ?? fallbackDate };
    } catch (error) {
      project.host.warn(`Skipped ${projectPath(project, pathOf(name))}: ${errorMessage(error)}`);
      return undefined;
    }
  };
  const firstDay = dayOf(id) ?? new Date(0).toISOString();
  const start = (names.includes(taskFile) && read(taskFile, firstDay)) || { date: firstDay };
  const later = names.filter((name) => name !== taskFile).flatMap((name) => read(name, start.date) ?? []);
  later.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  return {
    ...foldTask(id, projectPath(project, pathOf(taskFile)), [start, ...later]),
    private: isPrivate || undefined,
  };
}

/** The last updated first. */
export function readTasks(project: Project): Task[] {
  return taskIds(project)
    .flatMap((id) => readTask(project, id) ?? [])
    .sort(lastUpdatedFirst);
}

/** The unfinished task that was last worked on in this branch. */
export function branchTask(project: Project, tasks = readTasks(project)): Task | undefined {
  const { isHere } = new BranchHistory(project);
  const worked = tasks.flatMap((task) => {
    const entry =
      task.status !== 'completed' &&
      task.timeline.findLast(({ branch, date }) => isHere({ branch, date: new Date(date) }));
    return entry ? { task, updatedAt: entry.date } : [];
  });
  return worked.sort(lastUpdatedFirst)[0]?.task;
}

/** The ids that a selector names: the id itself or its path, else those that it starts or ends. */
export function matchIds(ids: string[], selector: string): string[] {
  const id = /(?:^|[\\/])tasks[\\/]([^\\/]+)/.exec(selector)?.[1] ?? selector;
  return matchById(ids, id, (own) => own);
}

/** The task with this id or, without one, this branch's. */
export function selectTask(project: Project, selector: string | undefined): Task {
  if (selector === undefined) {
    const task = branchTask(project);
    if (task) return task;
    throw new UserError('This branch has no open task.', "Give a task's id, or start one.");
  }
  const ids = matchIds(taskIds(project), selector);
  if (ids.length > 1) {
    const choices = ids.slice(0, CHOICES_SHOWN).join(', ');
    throw new UserError(`"${selector}" fits ${ids.length} tasks.`, `Give more of the id: ${choices}.`);
  }
  const task = ids[0] && readTask(project, ids[0]);
  if (task) return task;
  throw new UserError(`No task of this project has the id "${selector}".`, 'List the tasks to see their ids.');
}
