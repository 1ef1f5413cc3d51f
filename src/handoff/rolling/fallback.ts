import { branchNamed, type Conversation, requireAgent } from '../../agents/index.ts';
import { matchById } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import type { ConversationChoice } from '../choose.ts';
import { listConversations } from '../conversations.ts';
import type { WorkSource } from '../gather.ts';
import { locator } from '../locate.ts';
import { isOnThisBranch, latestRolling, rollingSource, workedAt } from './find.ts';
import type { RollingCheckpoint } from './journal.ts';

/** The rolling checkpoint of a conversation whose transcript is gone, if it fits the choice better than `found`. */
export async function rollingFallback(
  project: Project,
  { from, session, except }: ConversationChoice,
  found?: Conversation,
): Promise<WorkSource | undefined> {
  if (found && session) return undefined;
  const isHere = isOnThisBranch(project);
  const fits = (one: RollingCheckpoint): boolean =>
    (from ? one.agent === requireAgent(from).id : Boolean(session) || one.agent !== except?.id) &&
    (session ? matchById([one.session], session, (id) => id).length > 0 : isHere(one));
  const checkpoint = await latestRolling(project, fits);
  if (!checkpoint) return undefined;
  const agent = requireAgent(checkpoint.agent);
  const updatedAt = new Date(workedAt(checkpoint));
  if (found && (checkpoint.session === found.id || updatedAt <= found.updatedAt)) return undefined;
  if ((await listConversations(project, [agent])).some(({ id }) => id === checkpoint.session)) return undefined;
  project.host.warn(`${agent.name}'s transcript cannot be found, so the handoff is made from the rolling checkpoint.`);
  const branch = branchNamed(checkpoint.branch, updatedAt.getTime());
  const { otherBranch } = locator(project)({ cwd: checkpoint.cwd, branch, updatedAt });
  return { ...rollingSource(checkpoint), branch: otherBranch };
}
