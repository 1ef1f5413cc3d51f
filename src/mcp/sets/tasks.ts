import type { Exported } from '../../handoff/index.ts';
import {
  completeTask,
  deleteTask,
  describeStore,
  handOffTask,
  listTasks,
  type Resumption,
  renderSavedTask,
  renderStoreInfo,
  renderTask,
  renderTaskList,
  type ShownTask,
  showTask,
  startTask,
  type TaskSummary,
  updateTask,
} from '../../tasks/index.ts';
import { UserError } from '../../util/index.ts';
import { count, defineTool, flag, type ToolSet, text } from '../tool.ts';
import {
  appendProgress,
  continueTask,
  ID_ALIASES,
  PROGRESS_ALIASES,
  STANDING,
  STANDING_ALIASES,
  status,
  toChange,
  withSessionId,
} from '../tools/progress.ts';

const DEFAULT_LIMIT = 20;

const project_path = text.optional().describe('Same as projectRoot');
const session_id = text.optional().describe("By default this branch's task");
const include_handoff = flag.optional();

const startSession = defineTool({
  name: 'start_session',
  description: 'Start a task that any agent can continue. Returns its session_id.',
  effect: 'adds',
  input: { goal: text.describe("With the user's constraints"), title: text.optional(), ...STANDING, project_path },
  aliases: {
    ...STANDING_ALIASES,
    task: 'goal',
    task_description: 'goal',
    objective: 'goal',
    description: 'goal',
    task_title: 'title',
    title: 'goal',
  },
  run: (change, { project, caller }) => withSessionId(startTask(project(), toChange(change, caller))),
  render: renderSavedTask,
});

const updateSession = defineTool({
  name: 'update_session',
  description: "Change a task's goal, status or steps. Notes, files and decisions are added to those it has.",
  effect: 'adds',
  input: {
    session_id,
    text: text.optional().describe('Progress to add in the same call'),
    status,
    goal: text.optional(),
    title: text.optional(),
    ...STANDING,
    project_path,
  },
  aliases: PROGRESS_ALIASES,
  run: ({ session_id, ...change }, { projectOf, caller }) =>
    withSessionId(updateTask(projectOf(session_id), session_id, toChange(change, caller))),
  render: renderSavedTask,
});

const getSession = defineTool({
  name: 'get_session',
  description: 'Read a task, with its timeline of who did what.',
  effect: 'reads',
  input: { session_id, include_handoff, limit: count.optional().describe('Latest timeline entries'), project_path },
  aliases: ID_ALIASES,
  run: async ({ session_id, include_handoff: withHandoff, limit = 50 }, { projectOf }) =>
    withSessionId(await showTask(projectOf(session_id), session_id, { withHandoff, limit })),
  render: renderTask,
});

const getLatestSession = defineTool({
  name: 'get_latest_session',
  description: 'Read the task that was updated last.',
  effect: 'reads',
  input: { status, include_handoff, project_path },
  async run({ status, include_handoff: withHandoff }, { where, projectOf }): Promise<ShownTask> {
    const [latest] = listTasks(where, { status, limit: 1 }).tasks;
    if (!latest) throw new UserError(`There is no ${status ? `${status} ` : ''}task.`, 'Start one with start_session.');
    const task = await showTask(projectOf(latest.id), latest.id, { withHandoff, limit: DEFAULT_LIMIT });
    return withSessionId({ ...task, project: latest.project });
  },
  render: renderTask,
});

const listSessions = defineTool({
  name: 'list_sessions',
  description: 'List tasks, the last updated first.',
  effect: 'reads',
  input: {
    status,
    query: text.optional().describe('Words to look for'),
    all_projects: flag.optional(),
    limit: count.optional(),
    project_path,
  },
  aliases: { search: 'query', words: 'query' },
  run: ({ all_projects: allProjects, limit = DEFAULT_LIMIT, ...filters }, { where }) =>
    listTasks(where, { ...filters, allProjects, limit }),
  render: renderTaskList,
});

const completeSession = defineTool({
  name: 'complete_session',
  description: 'Mark a task as completed.',
  effect: 'adds',
  input: { session_id, text: text.optional().describe('How it ended'), notes: STANDING.notes, project_path },
  aliases: PROGRESS_ALIASES,
  run: ({ session_id, ...change }, { projectOf, caller }) =>
    withSessionId(completeTask(projectOf(session_id), session_id, toChange(change, caller))),
  render: renderSavedTask,
});

const generateHandoff = defineTool({
  name: 'generate_handoff',
  description: "Write a task's HANDOFF.md, and return a prompt to paste into any other agent.",
  effect: 'adds',
  input: { session_id, note: text.optional().describe('For the next agent'), project_path },
  aliases: ID_ALIASES,
  async run({ session_id, note }, { projectOf }): Promise<Exported & Resumption & { session_id?: string }> {
    const handoff = await handOffTask(projectOf(session_id), session_id, note);
    return { session_id: handoff.task, ...handoff };
  },
  render: ({ path, resume_prompt }) => `Saved ${path}. The prompt for the next agent:\n\n${resume_prompt}`,
});

const deleteSession = defineTool({
  name: 'delete_session',
  description: 'Delete a task with all its progress, for good. Only when the user asks.',
  effect: 'deletes',
  input: { session_id: text, confirm: flag.optional().describe('Must be true'), project_path },
  aliases: ID_ALIASES,
  run({ session_id, confirm }, { projectOf }): TaskSummary {
    if (!confirm) throw new UserError('Nothing was deleted.', 'Ask the user, then pass confirm: true.');
    return withSessionId(deleteTask(projectOf(session_id), session_id));
  },
  render: ({ id, title }) => `Deleted the task ${id}: ${title}`,
});

const storeInfo = defineTool({
  name: 'store_info',
  description: 'Show where tasks and memory are stored, and which projects are known.',
  effect: 'reads',
  input: { project_path },
  run: (_, { where }) => describeStore(where),
  render: renderStoreInfo,
});

export default {
  gist: 'Tasks: continue_task, start_session, append_progress, generate_handoff.',
  guide:
    '- A "session" is a task that any agent can continue: start_session, append_progress after each step, update_session, complete_session. generate_handoff before leaving; continue_task to resume. Browse with list_sessions, get_session, get_latest_session, store_info; remove with delete_session.',
  tools: [
    continueTask,
    startSession,
    appendProgress,
    updateSession,
    getSession,
    getLatestSession,
    listSessions,
    completeSession,
    generateHandoff,
    deleteSession,
    storeInfo,
  ],
} satisfies ToolSet;
