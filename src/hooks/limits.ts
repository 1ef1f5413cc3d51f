import { type Ending, type HookEvent, RELAY_VARIABLE } from '../agents/index.ts';
import type { RollingCheckpoint } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { clockTime } from '../util/index.ts';
import type { ConversationNotes } from './notes.ts';

/** The limit that ended the conversation's last turn, if it still holds. */
async function standingLimit(
  { host, settings }: Project,
  { agent, hooks, hook }: HookEvent,
  { steps }: RollingCheckpoint,
): Promise<Pick<Ending, 'resetsAt'> | undefined> {
  const last = steps.at(hook.kind === 'prompt' && steps.at(-1)?.kind === 'user' ? -2 : -1);
  if (last?.kind === 'stop') {
    const guessedEnd = Date.parse(last.at ?? '') + Math.max(1, settings.routing.cooldownMinutes) * 60_000;
    const holds = (last.resetsAt?.getTime() ?? guessedEnd) > host.now().getTime();
    return last.endedBy === 'usage_limit' && holds ? last : undefined;
  }
  // A turn that never reported its end may have hit a limit, which only the agent's own files would show.
  if (!last || hooks.follow) return undefined;
  const resetsAt = (await (await agent.transcripts?.())?.allowance?.(host))?.limitedUntil;
  return resetsAt && { resetsAt };
}

/** Tells the user, once, that the agent is near or at its limit, and where the work can go. */
export async function limitNotice(
  project: Project,
  event: HookEvent,
  checkpoint: RollingCheckpoint,
  notes: ConversationNotes,
): Promise<string | undefined> {
  // A relay moves the work by itself.
  if (project.host.env[RELAY_VARIABLE]) return undefined;
  const { agent, hook } = event;
  const { usedPercent = 0 } = checkpoint;
  const limit = await standingLimit(project, event, checkpoint);
  if (!limit && usedPercent < project.settings.hooks.warnAtPercent) return undefined;
  // An agent may not show the answer to a failed turn, so a limit is reported again at the next kind of event.
  const key = limit ? `limit ${limit.resetsAt?.getTime()} ${hook.kind}` : 'near limit';
  if (notes.given.has(key)) return undefined;
  notes.add({ told: [key] });

  const until = limit?.resetsAt ? ` until ${clockTime(limit.resetsAt.toISOString(), project.host.now())}` : '';
  const state = limit ? `is at its usage limit${until}` : `has used ${Math.round(usedPercent)}% of its allowance`;
  const ready = await (await import('./ready.ts')).readyAgents(project, agent);
  const advice = ready[0]
    ? `Ready: ${ready.map(({ name }) => name).join(', ')}. To go on there, run: mixai switch ${ready[0].id} --from ${agent.id}`
    : 'No other agent is ready. To save a handoff for later, run: mixai export';
  return `mixai: ${agent.name} ${state}. ${advice}`;
}
