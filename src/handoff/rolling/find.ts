import { findAgent } from '../../agents/index.ts';
import { BranchHistory } from '../../git/index.ts';
import { listJournals, type Project, workplaceOf } from '../../project/index.ts';
import type { WorkSource } from '../gather.ts';
import { type ConversationKey, ROLLING_FOLDER, type RollingCheckpoint, readRollingFile } from './journal.ts';
import { catchUp } from './update.ts';

/** The time of the last request or edit. A closing remark after a handoff is no newer work. */
export function workedAt({ steps }: RollingCheckpoint): number {
  return Date.parse(steps.findLast(({ kind, at }) => at && (kind === 'user' || kind === 'edit'))?.at ?? '') || 0;
}

/** The time of the last step of any kind. What happened up to then is the conversation's own doing. */
export function lastHeardAt({ steps }: RollingCheckpoint): Date {
  return new Date(steps.reduce((latest, { at }) => Math.max(latest, Date.parse(at ?? '') || 0), 0));
}

/** This branch's rolling checkpoint with the newest work, among those that `fits` accepts, brought up to date. */
export async function latestRolling(
  project: Project,
  fits: (checkpoint: RollingCheckpoint) => boolean,
): Promise<RollingCheckpoint | undefined> {
  let latest: RollingCheckpoint | undefined;
  for (const { name, changedAt } of listJournals(project, ROLLING_FOLDER)) {
    // A journal cannot hold work from after it was last written.
    if (latest && changedAt < workedAt(latest)) break;
    const checkpoint = readRollingFile(project, name);
    const hasRequest = findAgent(String(checkpoint.agent)) && checkpoint.steps.some(({ kind }) => kind === 'user');
    if (hasRequest && fits(checkpoint) && (!latest || workedAt(checkpoint) > workedAt(latest))) latest = checkpoint;
  }
  if (!latest) return undefined;
  await catchUp(project, latest);
  return latest;
}

/** The journals of all worktrees are kept together, and one of a branch that is gone is not this branch's. */
export function isOnThisBranch(project: Project): (checkpoint: RollingCheckpoint) => boolean {
  const { isHere } = new BranchHistory(project);
  return (checkpoint) =>
    isHere({ branch: checkpoint.branch, date: new Date(workedAt(checkpoint)) }) &&
    (checkpoint.branch !== undefined || workplaceOf(project, checkpoint.cwd) === project);
}

export function isConversation(key: ConversationKey): (checkpoint: ConversationKey) => boolean {
  return ({ agent, session }) => agent === key.agent && session === key.session;
}

export function rollingSource({ agent, session, cwd, steps, inherited }: RollingCheckpoint): WorkSource {
  return {
    by: agent,
    name: findAgent(agent)?.name ?? agent,
    session,
    cwd,
    inherited,
    read: async (emit) => steps.forEach(emit),
  };
}
