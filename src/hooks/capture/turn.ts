import type { ConversationEvent, HookKind } from '../../agents/index.ts';
import { findHandoffPrompt, lastTurn, type RollingCheckpoint, withoutTaskContext } from '../../handoff/index.ts';
import type { Project } from '../../project/index.ts';
import { findLasting } from '../../wording/index.ts';
import type { Capture } from './keep.ts';

/** A turn that seems to hold more than this is a document or a review, not a run of findings. */
const MAX_PER_TURN = 5;

const isClosing = (later: ConversationEvent[]): boolean =>
  !later.some(({ kind }) => kind === 'assistant' || kind === 'edit' || kind === 'command');

function statementsIn(step: ConversationEvent): Capture[] {
  if (step.kind !== 'user' && step.kind !== 'assistant') return [];
  // What mixai put into a prompt is in memory already.
  const words = withoutTaskContext(findHandoffPrompt(step.text)?.around ?? step.text);
  return findLasting(words, step.kind).map((found) => ({
    ...found,
    subject: found.text,
    isUsers: step.kind === 'user',
  }));
}

/** Captures what is new in the conversation's last turn and will still matter after it. */
export async function captureTurn(
  project: Project,
  kind: HookKind,
  { checkpoint, added }: { checkpoint: RollingCheckpoint; added: ConversationEvent[] },
): Promise<void> {
  const turn = lastTurn(checkpoint.steps);
  // What an agent says between its tool calls is a running commentary, so only its closing words count.
  const spoken = lastTurn(added).filter(
    (step, index, steps) => step.kind === 'user' || isClosing(steps.slice(index + 1)),
  );
  const captures = spoken.flatMap(statementsIn).slice(-MAX_PER_TURN);
  if (kind === 'response' && added.length > 0 && turn.some((step) => step.kind === 'edit'))
    captures.push(...(await import('./configuration.ts')).configurationChanges(project, checkpoint.cwd, turn));
  if (captures.length > 0) (await import('./keep.ts')).keepCaptures(project, checkpoint, captures);
}
