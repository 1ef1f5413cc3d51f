import type { HookEvent } from '../../agents/index.ts';
import { type Project, renderTemplate } from '../../project/index.ts';
import { CARRY_ON_MARK } from '../native/marks.ts';
import { findHandoffPrompt } from '../prompt.ts';
import { appendEntries } from '../rolling/journal.ts';
import { takeArrival } from './arrival.ts';
import type { ConversationNotes } from './notes.ts';

const RECORD_ID = /(?<=\[)[^\s[\]]+(?=\]$)/gm;

/** An event as the door hands it in, with what only a room above this one knows. */
export interface LiveEvent extends HookEvent {
  /** The line on this branch's open task. */
  openTaskLine?(project: Project): Promise<string | undefined>;
}

async function briefFor(project: Project, event: LiveEvent, hasOwnWork: boolean): Promise<string> {
  const { composeBrief } = await import('../brief.ts');
  const key = { agent: event.agent.id, session: event.session };
  const framed = (brief: string): string => renderTemplate('hook-brief.md', { brief }).trim();
  const { text, ongoing } = await composeBrief(project, {
    maxBytes: event.hooks.maxContextBytes - Buffer.byteLength(framed('')) - 2,
    own: hasOwnWork ? key : undefined,
    withTranscripts: false,
    lastLine: await event.openTaskLine?.(project),
  });
  // If the user then says only "continue", this is what they mean.
  if (ongoing && ongoing.session !== key.session) appendEntries(project, key, [{ inherited: ongoing.body }]);
  return framed(text);
}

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
  event: LiveEvent,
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
  const brief = isDue ? await briefFor(project, event, notes.briefDue !== 'start') : '';
  if (brief) notes.add({ briefDue: false, told: brief.match(RECORD_ID) ?? [] });
  const words = isResumed ? '' : (handoff?.around ?? prompt);
  if (!settings.recall || event.hook.kind !== 'prompt' || !words) return brief || undefined;
  const { recallForPrompt } = await import('./recall.ts');
  const recalled = await recallForPrompt(project, words, notes.told);
  const both = [brief, recalled.text].filter(Boolean).join('\n\n');
  if (!recalled.text || Buffer.byteLength(both) > event.hooks.maxContextBytes) return brief || undefined;
  notes.add({ told: recalled.ids });
  return both;
}
