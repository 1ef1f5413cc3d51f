import { findAgent } from '../agents/index.ts';
import { textField } from '../markdown/index.ts';
import type { StoredHandoff } from '../memory/index.ts';
import { pick, unique } from '../util/index.ts';
import type { BranchHandoffs } from './handoffs.ts';

export interface WorkSummary {
  /** Each line of work has one objective. */
  objectives: string[];
  /** Ids, in the order in which they first worked. */
  agents: string[];
  /** Oldest first. */
  handoffs: { id: string; path: string; title: string; date?: string; by: string; endedBy?: string }[];
}

export const authorOf = ({ by = 'user' }: StoredHandoff): string => by;

/** A handwritten handoff may have no date. */
export const isDated = ({ date }: StoredHandoff): boolean => date.getTime() > 0;

export const agentName = (id: string): string => findAgent(id)?.name ?? (id === 'user' ? 'A person' : id);

/** A handoff that was made by a person, or from a task, has no ending. */
export const endingOf = (handoff: StoredHandoff): string | undefined =>
  authorOf(handoff) === 'user' || handoff.task ? undefined : textField(handoff.data, 'ended_by');

export function summarizeWork({ all, latest }: BranchHandoffs): WorkSummary {
  const handoffs = all.map(({ handoff }) => ({
    ...pick(handoff, 'id', 'path', 'title'),
    date: isDated(handoff) ? handoff.date.toISOString() : undefined,
    by: authorOf(handoff),
    endedBy: endingOf(handoff),
  }));
  return {
    objectives: unique(latest.map(({ handoff, work }) => work?.objective || handoff.title)),
    agents: unique(handoffs.map(({ by }) => by)),
    handoffs,
  };
}
