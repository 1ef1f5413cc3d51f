import type { HookEvent, HookReply } from '../agents/index.ts';
import { advance } from '../handoff/index.ts';
import { noteBranch, type Project } from '../project/index.ts';
import { logHookProblem } from '../upkeep/index.ts';
import { limitNotice } from './limits.ts';
import { type ConversationNotes, forgetOldConversations } from './notes.ts';
import { restore } from './restore.ts';

/** Handles any event but a tool's. A part that fails does not stop the others. */
export async function handleTurn(project: Project, event: HookEvent, notes: ConversationNotes): Promise<HookReply> {
  const attempt = async <T>(part: () => Promise<T> | T): Promise<T | undefined> => {
    try {
      return await part();
    } catch (error) {
      logHookProblem(project, event, error);
      return undefined;
    }
  };
  const { capture, warnOfLimits } = project.settings.hooks;
  const hasEnded = event.hook.kind === 'session-end';
  if (hasEnded !== notes.hasEnded) notes.add({ hasEnded });
  // A brief must not describe the prompt that it comes with. At a session's start, it needs the whole transcript.
  const isStart = event.hook.kind === 'session-start';
  const atPrompt = isStart ? undefined : await attempt(() => restore(project, event, notes));
  const progress = await attempt(() => advance(project, event, isStart ? [] : event.steps));
  const context = isStart ? await attempt(() => restore(project, event, notes)) : atPrompt;
  if (isStart) await attempt(() => forgetOldConversations(project));
  if (event.hook.kind !== 'prompt') await attempt(() => noteBranch(project));
  if (!progress) return { context };
  if (capture && !isStart)
    await attempt(async () => (await import('./capture/turn.ts')).captureTurn(project, event.hook.kind, progress));
  const notice = warnOfLimits
    ? await attempt(() => limitNotice(project, event, progress.checkpoint, notes))
    : undefined;
  return { context, notice };
}
