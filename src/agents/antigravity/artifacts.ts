import { join } from 'node:path';
import { readText } from '../../util/index.ts';
import { openTodos, type Todo } from '../conversation.ts';

export const PLAN_FILE = 'implementation_plan.md';
export const TASK_FILE = 'task.md';

const CHECKBOX = /^[ \t]*(?:[-*+]|\d+[.)]) +`?\[([ /xX-])\]`? +(.+)$/gm;
const STATES: Record<string, string> = { ' ': 'pending', '/': 'in_progress' };

/** The documents that the agent keeps beside a conversation. */
export function readArtifacts(brain: string): { plan?: string; tasks?: string } {
  return { plan: readText(join(brain, PLAN_FILE)), tasks: readText(join(brain, TASK_FILE)) };
}

export function todosIn(tasks: string): Todo[] {
  return openTodos(
    [...tasks.matchAll(CHECKBOX)].map(([, mark = '', text = '']) => ({
      text: text.replace(/<!-- id: [^<>]*-->/, '').trim(),
      status: STATES[mark] ?? 'done',
    })),
  );
}
