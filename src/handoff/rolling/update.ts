import { type ConversationEvent, findAgent, type HookEvent, readGrowth, type UserEvent } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { errorMessage, type Host, MEBIBYTE } from '../../util/index.ts';
import { withoutForgottenTurns } from '../forgotten.ts';
import {
  appendEntries,
  applyEntry,
  type ConversationKey,
  type Entry,
  identityEntry,
  type RollingCheckpoint,
  readRolling,
  rewriteRolling,
  rollingBytes,
} from './journal.ts';
import { isNoise, lastTurn, stepInShort } from './steps.ts';

/** Past this size a journal is condensed, so that no hook ever reads much more. */
const MAX_JOURNAL_BYTES = 256 * 1024;
/** A hook keeps the user waiting, so a transcript larger than this is not read again from its start. */
const MAX_REREAD_BYTES = 32 * MEBIBYTE;

async function condensed(steps: ConversationEvent[]): Promise<ConversationEvent[]> {
  return (await import('./condense.ts')).condense(steps, MAX_JOURNAL_BYTES / 4);
}

/** Which turns a rewind took back is known only from the whole transcript. */
async function standingEvents(
  host: Host,
  { agent, session }: ConversationKey,
  path: string,
): Promise<ConversationEvent[]> {
  const events: ConversationEvent[] = [];
  const conversation = { agent, id: session, title: '', cwd: host.cwd, updatedAt: host.now(), path };
  await (await findAgent(agent)?.transcripts?.())?.read(host, conversation, (event) => events.push(event));
  return events;
}

const isGoal = (step: ConversationEvent): step is UserEvent => step.kind === 'user' && step.form === 'goal';

const goalAfter = (goal: string | undefined, step: ConversationEvent): string | undefined =>
  isGoal(step) ? step.text : step.kind === 'goal-cleared' ? undefined : goal;

/** An entry for the transcript's new part. If the transcript cannot be read, only the hooks' reports remain. */
async function newInTranscript(
  project: Project,
  { agent, session, offset, transcript: known, steps: earlier, readSteps }: RollingCheckpoint,
  transcript = known,
): Promise<Entry | undefined> {
  const { host } = project;
  const hooks = await findAgent(agent)?.hooks?.();
  if (!hooks?.follow || !transcript) return undefined;
  const start = transcript === known ? offset : 0;
  try {
    const growth = await readGrowth(host, hooks, { session, transcript }, start);
    if (!growth) return undefined;
    const { to, usedPercent } = growth;
    const isReread = growth.wasRewound && to <= MAX_REREAD_BYTES;
    const from = isReread ? 0 : growth.from;
    const events = isReread ? await standingEvents(host, { agent, session }, transcript) : growth.steps;
    // Codex reports its goal again in every turn, and each read sees only the new part of the transcript.
    let goal = from < start ? undefined : earlier.slice(0, readSteps).reduce(goalAfter, undefined);
    const steps = (from === 0 ? withoutForgottenTurns(project, agent, events) : events)
      .filter((step) => !isNoise(step))
      .map(stepInShort)
      .filter((step) => {
        const isRepeat = isGoal(step) && step.text === goal;
        goal = goalAfter(goal, step);
        return !isRepeat;
      });
    const allowance = usedPercent === undefined ? {} : { usedPercent };
    return { transcript, from, to, steps, restarts: from < start || undefined, ...allowance };
  } catch (error) {
    host.warn(`Could not read ${transcript}: ${errorMessage(error)}`);
    return undefined;
  }
}

/** True when the transcript already has a step that a hook reports, perhaps with more detail, such as a reset time. */
function isKnown(step: ConversationEvent, { steps, readSteps }: RollingCheckpoint): boolean {
  const last = steps.at(-1);
  if (step.kind === 'stop')
    return last?.kind === 'stop' && (last.endedBy === 'usage_limit' || last.endedBy === step.endedBy);
  if (step.kind === 'user')
    return readSteps === steps.length && last?.kind === 'user' && last.text.trim() === step.text.trim();
  if (step.kind !== 'assistant') return false;
  return lastTurn(steps).some((known) => known.kind === 'assistant' && known.text.trim() === step.text.trim());
}

/** Reads what a conversation's transcript has gained since its last hook, as after a crash or a limit. */
export async function catchUp(project: Project, checkpoint: RollingCheckpoint): Promise<void> {
  const entry = await newInTranscript(project, checkpoint);
  if (entry) applyEntry(checkpoint, entry);
}

/**
 * The conversation as it stands with this event, and the steps that are new.
 * With checkpoints turned off, that is only the event and the end of the transcript, and nothing is written.
 */
export async function advance(
  project: Project,
  event: HookEvent,
  steps: ConversationEvent[],
): Promise<{ checkpoint: RollingCheckpoint; added: ConversationEvent[] }> {
  const checkpoint = readRolling(project, { agent: event.agent.id, session: event.session });
  const read = await newInTranscript(project, checkpoint, event.transcript);
  if (read) applyEntry(checkpoint, read);
  const newSteps = steps.filter((step) => !isKnown(step, checkpoint));
  const hookEntry: Entry = { ...identityEntry(project, checkpoint), transcript: event.transcript, steps: newSteps };
  applyEntry(checkpoint, hookEntry);
  const added = [...(read?.steps ?? []), ...newSteps];
  if (!project.settings.hooks.checkpoint) return { checkpoint, added };

  if (rollingBytes(project, checkpoint) + JSON.stringify(added).length <= MAX_JOURNAL_BYTES) {
    appendEntries(project, checkpoint, read ? [read, hookEntry] : [hookEntry]);
  } else {
    const readPart = await condensed(checkpoint.steps.slice(0, checkpoint.readSteps));
    const toldPart = await condensed(checkpoint.steps.slice(checkpoint.readSteps));
    rewriteRolling(project, { ...checkpoint, steps: [...readPart, ...toldPart], readSteps: readPart.length });
  }
  return { checkpoint, added };
}
