import { bulletList, clip, joinLines, joinParagraphs, minuteOf, oneLine, plural } from '../util/index.ts';
import type { ShownTask, TaskList } from './list.ts';
import type { TaskEntry, TaskSummary } from './task.ts';
import type { SavedTask } from './write.ts';

const LINE_CHARS = 160;

const joined = (parts: (string | false | undefined)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

/** A task, or other work, as an entry of a list. */
export function renderSummary(summary: Omit<TaskSummary, 'status'> & { status?: string; kind?: string }): string {
  const { id, title, status = summary.kind, by, branch, updatedAt, currentStep, project } = summary;
  const facts = [
    status,
    summary.merged && 'merged',
    summary.private && 'private',
    `${minuteOf(updatedAt)} UTC`,
    by && `by ${by}`,
    branch && `on ${branch}`,
    (project ?? summary.worktree) && `in ${project ?? summary.worktree}`,
  ];
  const step = currentStep && `Now: ${clip(oneLine(currentStep), LINE_CHARS)}`;
  return joined([`${id}  (${joined(facts, ', ')})`, clip(title, LINE_CHARS), step], '\n  ');
}

export function renderTaskList({ tasks, total }: TaskList): string {
  if (total === 0) return 'No task was found.';
  const rest = total - tasks.length;
  const more = rest > 0 && `${plural(rest, 'more task')} left out. Raise the limit, or filter.`;
  return joinLines([...tasks.map(renderSummary), more]);
}

export function renderSavedTask({ id, title, status, created, ...task }: SavedTask): string {
  const standing = joined([status, created && task.private && 'private until "mixai share"'], ', ');
  return `${created ? 'Started' : 'Updated'} the task ${id} (${standing}): ${clip(title, LINE_CHARS)}`;
}

function renderEntry(entry: TaskEntry, isStart: boolean): string {
  const { date, by, text, goal, title, status, currentStep, nextSteps, decisions, notes, files } = entry;
  const changed = { goal, title, 'current step': currentStep, 'next steps': nextSteps, decisions, notes, files };
  const names = Object.entries(changed).flatMap(([name, value]) => (value === undefined ? [] : name));
  const act = isStart ? 'Started the task.' : (text ?? (!status && `Changed: ${names.join(', ')}.`));
  return `${joined([minuteOf(date), by], ' ')}: ${joined([act, status && `(now ${status})`], ' ')}`;
}

export function renderTask(task: ShownTask): string {
  const { title, goal, timeline, omitted } = task;
  const entries = timeline.map((entry, index) => renderEntry(entry, index + omitted === 0));
  const sections = {
    'Current step': task.currentStep,
    'Next steps': bulletList(task.nextSteps),
    Decisions: bulletList(task.decisions),
    Notes: bulletList(task.notes),
    Files: bulletList(task.files),
    'Timeline (UTC)': joinLines([omitted > 0 && `${omitted} earlier left out. Raise the limit.`, bulletList(entries)]),
  };
  return joinParagraphs([
    `# ${title}`,
    `${task.id}  (${joined([task.status, task.merged && 'merged', task.branch && `on ${task.branch}`], ', ')})`,
    goal !== title && goal,
    ...Object.entries(sections).map(([heading, text]) => text && `## ${heading}\n\n${text}`),
    task.handoff_markdown && `---\n\n${task.handoff_markdown}`,
  ]);
}
