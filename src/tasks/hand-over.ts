import { findAgent } from '../agents/index.ts';
import {
  createCheckpoint,
  type Exported,
  type ExportOptions,
  handoffPrompts,
  listConversations,
  pathForAgent,
  type WorkSource,
} from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { UserError } from '../util/index.ts';
import { quickInstruction, type Resumption } from './continue/resume.ts';
import { branchTask, selectTask } from './read.ts';
import { taskSource } from './source.ts';

/** An agent may write its transcript a little after it has called a tool. */
const TRANSCRIPT_LAG_MS = 5 * 60_000;

/** The task with this id or, without one, this branch's. */
export function sourceOfTask(project: Project, selector: string | undefined): WorkSource {
  return taskSource(project, selectTask(project, selector));
}

/** Writes a task's checkpoint, as `export` does a conversation's. */
export async function handOffTask(
  project: Project,
  selector: string | undefined,
  note?: string,
): Promise<Exported & Resumption> {
  const task = selectTask(project, selector);
  const { result, handoff } = await createCheckpoint(project, taskSource(project, task), { note });
  return {
    ...result,
    resume_prompt: handoffPrompts(handoff, pathForAgent(project, handoff)).whole,
    handoff_markdown: handoff.body,
    quick_continue_instruction: quickInstruction(task.id),
  };
}

/** What an agent that asks to hand over is working on: its conversation if mixai can read that, else its task. */
export async function workOf(project: Project, caller: string | undefined): Promise<ExportOptions> {
  const agent = findAgent(caller ?? '');
  const [conversation] = agent ? await listConversations(project, [agent]) : [];
  const task = branchTask(project);
  const heardUntil = conversation ? conversation.updatedAt.getTime() + TRANSCRIPT_LAG_MS : -1;
  if (task && Date.parse(task.updatedAt) > heardUntil) return { source: taskSource(project, task) };
  if (conversation) return { from: conversation.agent };
  // An unknown client may be a front end for an agent that mixai does know.
  if (!agent && (await listConversations(project)).length > 0) return {};
  throw new UserError(
    'mixai cannot read this conversation, and this branch has no open task.',
    'First call append_progress with the goal, what was done and the next steps.',
  );
}
