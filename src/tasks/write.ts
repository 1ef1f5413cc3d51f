import { rmSync } from 'node:fs';
import { findAgent } from '../agents/index.ts';
import { currentBranch } from '../git/index.ts';
import { slugWithoutMasks } from '../handoff/index.ts';
import { cleanFiles, cleanLine, cleanText, deriveTitle, newId } from '../memory/index.ts';
import { createStoreFile, noteBranch, type Project, storePath, withLock } from '../project/index.ts';
import { stripControls, UserError } from '../util/index.ts';
import { rankByWords } from './continue/rank.ts';
import { formatEntry, formatTask, TASK_FILE } from './format.ts';
import { rememberProject } from './known-projects.ts';
import { maskedTitle, maskForTrackedTask } from './mask.ts';
import { branchTask, selectTask, TASKS, taskFolder } from './read.ts';
import { checkStatus, summaryOf, type Task, type TaskChange, type TaskEntry, type TaskSummary } from './task.ts';

export interface SavedTask extends TaskSummary {
  nextSteps: string[];
  /** True when this call created the task. */
  created: boolean;
}

const SAME_GOAL = 0.6;

type Content = Omit<TaskEntry, 'date' | 'branch' | 'by'>;

/** Redacts value by value, because a redaction made in finished YAML could break it. */
function cleanContent(project: Project, change: TaskChange): Content {
  const text = (value = ''): string | undefined => cleanText(project, stripControls(value)) || undefined;
  const lines = (items: string[]): string[] => items.flatMap((item) => cleanLine(project, stripControls(item)) ?? []);
  const unlessEmpty = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  return {
    text: text(change.text),
    title: lines([change.title ?? ''])[0],
    goal: text(change.goal),
    status: change.status ? checkStatus(change.status) : undefined,
    notes: text(change.notes),
    decisions: unlessEmpty(lines(change.decisions ?? [])),
    files: unlessEmpty(cleanFiles(project, change.files)),
    currentStep: change.currentStep === undefined ? undefined : (text(change.currentStep) ?? ''),
    nextSteps: change.nextSteps && lines(change.nextSteps),
  };
}

type Author = Pick<TaskChange, 'by' | 'isFromAgent'>;

/** An agent that `mixai run` started may use the commands instead of the tools. */
const isUnasked = ({ host }: Project, { isFromAgent }: Author): boolean => Boolean(isFromAgent || host.env.MIXAI_RUN);

/** A person's text reaches git as typed, and an agent's as sharing would mask it. */
function fitForPlace(project: Project, file: string, author: Author, isPrivate: boolean): string {
  const isAgents = isUnasked(project, author) || findAgent(author.by ?? '') !== undefined;
  return isAgents && !isPrivate ? maskForTrackedTask(project, file) : file;
}

function stamped(project: Project, content: Content, by: string | undefined, date: Date): TaskEntry {
  return { ...content, date: date.toISOString(), by: cleanLine(project, by), branch: currentBranch(project) };
}

function saved(project: Project, id: string, created: boolean): SavedTask {
  rememberProject(project);
  noteBranch(project);
  const task = selectTask(project, id);
  return { ...summaryOf(task), nextSteps: task.nextSteps, created };
}

function create(project: Project, { text, ...content }: Content, author: Author): SavedTask {
  const goal = content.goal ?? content.title ?? text;
  if (!goal) throw new UserError('A task needs a goal.', 'Say in a sentence what is to be done.');
  const title = content.title ?? deriveTitle(goal);
  const date = project.host.now();
  const isPrivate = isUnasked(project, author);
  const written = formatTask(stamped(project, { ...content, goal, title }, author.by, date));
  const file = fitForPlace(project, written, author, isPrivate);
  const name = isPrivate || file !== written ? slugWithoutMasks(maskedTitle(project, title, written)) : title;
  let id: string;
  do id = newId(date, name);
  while (!createStoreFile(project, `${taskFolder(id, isPrivate)}/${TASK_FILE}`, file));
  if (text) append(project, selectTask(project, id), { text }, author);
  return saved(project, id, true);
}

/** Each change is a new file, so that neither two processes nor two branches write the same one. */
function append(project: Project, task: Task, content: Content, author: Author): void {
  // The date must follow the last entry's even if a teammate's clock is ahead, or this entry would not count.
  const date = new Date(Math.max(project.host.now().getTime(), Date.parse(task.updatedAt) + 1));
  const isPrivate = task.private === true;
  const file = fitForPlace(project, formatEntry(stamped(project, content, author.by, date)), author, isPrivate);
  const time = date.toISOString().slice(11, 19).replaceAll(':', '');
  for (;;) if (createStoreFile(project, `${taskFolder(task.id, isPrivate)}/${newId(date, time)}.md`, file)) return;
}

export function startTask(project: Project, change: TaskChange): SavedTask {
  return create(project, cleanContent(project, change), change);
}

/** Changes the task with this id or, without one, this branch's. */
export function updateTask(project: Project, selector: string | undefined, change: TaskChange): SavedTask {
  const content = cleanContent(project, change);
  if (Object.values(content).every((value) => value === undefined)) {
    throw new UserError('There is nothing to change.', 'Give progress, a status, a step, notes or files.');
  }
  const task = selectTask(project, selector);
  append(project, task, content, change);
  return saved(project, task.id, false);
}

/** An agent often restates a goal. One on another subject is other work, and must not take over the task. */
function servesGoal(task: Task, goal: string): boolean {
  const share = (words: string, subject: string): number =>
    rankByWords([subject], words, () => ({ subject, detail: '' }))[0]?.coverage ?? 0;
  return goal === task.goal || Math.max(share(goal, task.goal), share(task.goal, goal)) >= SAME_GOAL;
}

/** Adds to the task with this id. Without one it adds to this branch's task, or starts one. */
export async function addProgress(
  project: Project,
  selector: string | undefined,
  change: TaskChange,
): Promise<SavedTask> {
  const content = cleanContent(project, change);
  if (!content.text) throw new UserError('There is no progress to add.', 'Say in a sentence what was done.');
  if (selector !== undefined) return updateTask(project, selector, change);
  // Agents that report at the same moment must not each start a task.
  return withLock(project, TASKS, () => {
    const task = branchTask(project);
    const continues = task && (!content.goal || servesGoal(task, content.goal));
    return continues ? updateTask(project, task.id, change) : create(project, content, change);
  });
}

export function completeTask(project: Project, selector: string | undefined, change: TaskChange): SavedTask {
  return updateTask(project, selector, { ...change, status: 'completed', currentStep: '', nextSteps: [] });
}

/** Removes a task with all its progress. Handoffs made from it stay. */
export function deleteTask(project: Project, selector: string): TaskSummary & { deleted: true } {
  const task = selectTask(project, selector);
  const shared = taskFolder(task.id, false);
  for (const folder of [taskFolder(task.id, true), `local/archive/${shared}`, shared])
    rmSync(storePath(project, folder), { recursive: true, force: true });
  return { ...summaryOf(task), deleted: true };
}
