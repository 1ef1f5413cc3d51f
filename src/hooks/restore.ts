import { type HookEvent, MAX_CONTEXT_BYTES } from '../agents/index.ts';
import { CARRY_ON_MARK, findHandoffPrompt, takeArrival } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import type { ConversationNotes } from './notes.ts';

const RECORD_ID = /(?<=\[)[^\s[\]]+(?=\]$)/gm;

/** Notes that a brief has become due. True when it should wait for the prompt, which may bring a handoff. */
function noteBriefDue(project: Project, { hook, hooks, source, agent }: HookEvent, notes: ConversationNotes): boolean {
  const canInjectAt = (kind: string): boolean => hooks.events.some((one) => one.kind === kind && one.takesContext);
  if (hook.kind === 'before-compaction' || source === 'compact') notes.add({ briefDue: 'compaction' });
  else if (hook.kind === 'session-start') {
    notes.add({ briefDue: source === 'resume' || source === 'fork' ? 'resume' : 'start' });
    return takeArrival(project, agent.id) && canInjectAt('prompt');
  } else if (notes.briefDue === undefined && !canInjectAt('session-start')) notes.add({ briefDue: 'start' });
  return false;
}

/** What the model should be given at this event: the brief if one is due, or the records that bear on a prompt. */
export async function restore(
  project: Project,
  event: HookEvent,
  notes: ConversationNotes,
): Promise<string | undefined> {
  const settings = project.settings.hooks;
  const waits = settings.restore && noteBriefDue(project, event, notes);
  const prompt = event.steps.flatMap((step) => (step.kind === 'user' ? step.text : [])).join('\n');
  const handoff = findHandoffPrompt(prompt);
  const isResumed = prompt.startsWith(CARRY_ON_MARK);
  if ((handoff || isResumed) && notes.briefDue) notes.add({ briefDue: false });
  if (!event.hook.takesContext || waits) return undefined;

  const isDue = settings.restore && notes.briefDue;
  const due = isDue ? await (await import('./brief.ts')).briefFor(project, event, notes.briefDue !== 'start') : '';
  const brief = due && notes.claimBrief(due.match(RECORD_ID) ?? []) ? due : '';
  const words = isResumed ? '' : (handoff?.around ?? prompt);
  if (!settings.recall || event.hook.kind !== 'prompt' || !words) return brief || undefined;
  const { recallForPrompt } = await import('./recall.ts');
  const recalled = await recallForPrompt(project, words, notes.given);
  const both = [brief, recalled.text].filter(Boolean).join('\n\n');
  if (!recalled.text || Buffer.byteLength(both) > MAX_CONTEXT_BYTES) return brief || undefined;
  notes.add({ told: recalled.ids });
  return both;
}
