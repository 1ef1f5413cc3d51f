import { type ConversationEvent, findAgent, type Todo } from '../agents/index.ts';
import type { WorkSource } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { minuteOf, oneLine } from '../util/index.ts';
import type { Task } from './task.ts';

const NOBODY = 'user';

const nameOf = (by = NOBODY): string => findAgent(by)?.name ?? by;

function openSteps({ currentStep, nextSteps }: Task): Todo[] {
  const pending = nextSteps.filter((text) => text !== currentStep).map((text): Todo => ({ text, status: 'pending' }));
  return currentStep ? [{ text: oneLine(currentStep), status: 'in_progress' }, ...pending] : pending;
}

function* eventsOf(task: Task): Generator<ConversationEvent> {
  yield { kind: 'user', text: task.goal, at: task.createdAt };
  for (const { date: at, text, files = [] } of task.timeline) {
    if (text) yield { kind: 'assistant', text, at };
    for (const file of files) yield { kind: 'edit', path: file.replace(/#.*/, ''), at };
  }
  yield { kind: 'todos', todos: openSteps(task) };
  yield { kind: 'stop', endedBy: task.status === 'completed' ? 'completed' : 'interrupted' };
}

/** A task as something to make a handoff from, just as from a conversation. */
export function taskSource(project: Project, task: Task): WorkSource {
  const { id, title, goal, status, by, updatedAt, decisions, notes, timeline } = task;
  const lastChange = `${minuteOf(updatedAt)} UTC${by ? ` by ${nameOf(by)}` : ''}`;
  return {
    by: by ?? NOBODY,
    name: nameOf(by),
    cwd: project.root,
    tracked: {
      id,
      title,
      objective: goal,
      standing: `The task is ${status}${task.merged ? ': its branch was merged' : ''}. It was last updated ${lastChange}.`,
      decisions,
      notes,
      progress: timeline.flatMap(({ text, by }) => (text ? `${by ? `${nameOf(by)}: ` : ''}${text}` : [])),
    },
    read: async (emit) => [...eventsOf(task)].forEach(emit),
  };
}
