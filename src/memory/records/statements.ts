import type { Project } from '../../project/index.ts';
import { durableDecision, durableInstruction } from '../../wording/index.ts';
import { anchorsFor } from '../anchors/cite.ts';
import { handoffSections, listItems } from '../handoff-sections.ts';
import type { StoredHandoff } from '../handoffs.ts';
import { wholeHandoff } from '../handoffs.ts';
import type { NewRecord } from './draft.ts';
import { BY_USER } from './inbox.ts';
import { proposeRecords } from './propose.ts';
import type { SavedRecord } from './save.ts';

interface Statements {
  /** The user's instructions. */
  instructions: string[];
  /** `byUser` is left out where the speaker is not known. */
  decisions: { text: string; byUser?: boolean }[];
}

/**
 * Proposes those of a checkpoint's instructions and decisions that last, and returns the proposals that are new.
 * They are anchored only to a `workplace` whose code is as the checkpoint saw it.
 */
export async function saveStatements(
  project: Project,
  handoff: StoredHandoff,
  { instructions, decisions }: Statements,
  workplace?: Project,
): Promise<SavedRecord[]> {
  if (!project.settings.handoff.saveRecords) return [];
  const { by: agent, session } = handoff;
  const conversation = agent && session && `${agent}:${session}`;
  const said = [
    ...instructions.map((text) => ({ statement: durableInstruction(text), by: BY_USER })),
    ...decisions.map(({ text, byUser }) => ({
      statement: durableDecision(text, byUser ? 'user' : 'assistant'),
      by: byUser === undefined ? undefined : byUser ? BY_USER : agent,
    })),
  ];
  const records: NewRecord[] = [];
  for (const { statement, by } of said) {
    if (!statement) continue;
    const anchors = workplace && (await anchorsFor(workplace, statement));
    records.push({ ...statement, by, source: handoff.id, conversation, date: handoff.date, anchors });
  }
  return proposeRecords(project, records);
}

/** Derives the proposals of a stored checkpoint again. */
export function saveStatedRecords(project: Project, handoff: StoredHandoff): Promise<SavedRecord[]> {
  const { instructions, decisions } = handoffSections(wholeHandoff(project, handoff));
  return saveStatements(project, handoff, {
    instructions: listItems(instructions),
    decisions: listItems(decisions).map((text) => ({ text })),
  });
}
