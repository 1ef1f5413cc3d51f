import {
  addProgress,
  type Continuation,
  continueWork,
  renderContinuation,
  renderSavedTask,
  TASK_STATUSES,
  type TaskChange,
} from '../../tasks/index.ts';
import { defineTool, lines, text, texts } from '../tool.ts';

export const status = text.optional().describe(TASK_STATUSES.join(', '));

/** The arguments that say where a task stands. */
export const STANDING = {
  current_step: text.optional(),
  next_steps: texts.optional().describe('Replaces the list'),
  files: texts.optional(),
  decisions: texts.optional(),
  notes: lines.optional(),
};

export const ID_ALIASES = { id: 'session_id', task_id: 'session_id' };

export const STANDING_ALIASES = {
  next_step: 'next_steps',
  files_changed: 'files',
  files_modified: 'files',
  files_touched: 'files',
  relevant_files: 'files',
};

export const PROGRESS_ALIASES = {
  ...ID_ALIASES,
  ...STANDING_ALIASES,
  progress: 'text',
  progress_note: 'text',
  summary: 'text',
  message: 'text',
  note: 'text',
};

export function toChange(
  input: TaskChange & { current_step?: string; next_steps?: string[] },
  by: string | undefined,
): TaskChange {
  const { current_step: currentStep, next_steps: nextSteps, ...rest } = input;
  return { ...rest, currentStep, nextSteps, by, isFromAgent: true };
}

/** The tools call a task's id `session_id`, so their answers do too. */
export const withSessionId = <T extends { id: string }>(task: T): T & { session_id: string } => ({
  session_id: task.id,
  ...task,
});

export const continueTask = defineTool({
  name: 'continue_task',
  description: 'Find earlier work by any agent, and get what is needed to go on with it.',
  effect: 'reads',
  input: {
    request: text.optional(),
    session_id: text.optional(),
    project_path: text.optional(),
  },
  aliases: { ...ID_ALIASES, query: 'request', user_request: 'request', task: 'request', prompt: 'request' },
  async run({ request, session_id }, { where }): Promise<Continuation> {
    const result = await continueWork(where, { id: session_id, request });
    return result.found ? withSessionId(result) : result;
  },
  render: renderContinuation,
});

export const appendProgress = defineTool({
  name: 'append_progress',
  description: "Record a finished step in this branch's task, so that any agent can continue.",
  effect: 'adds',
  input: {
    text,
    session_id: text.optional(),
    goal: text.optional().describe('Of the whole task. A new one starts another'),
    status,
    ...STANDING,
  },
  aliases: PROGRESS_ALIASES,
  run: async ({ session_id, ...change }, { projectOf, caller }) =>
    withSessionId(await addProgress(projectOf(session_id), session_id, toChange(change, caller))),
  render: renderSavedTask,
});
