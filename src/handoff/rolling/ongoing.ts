import { changedFilesIn, type StoredHandoff } from '../../memory/index.ts';
import { Merges, type Project } from '../../project/index.ts';
import { errorMessage } from '../../util/index.ts';
import type { GitState } from '../workplace/git-state.ts';
import { isConversation, isOnThisBranch, lastHeardAt, latestRolling, rollingSource, workedAt } from './find.ts';
import type { ConversationKey } from './journal.ts';

/** Each conversation is briefed on the one before, so the chain would grow for ever. */
const MAX_SOURCES = 50;

/** Work that nobody has handed over, as the body that its handoff would have. */
export interface OngoingWork extends ConversationKey {
  body: string;
  lastHeardAt: Date;
  /** The conversations whose words the body may hold. */
  sources: ConversationKey[];
}

/** The work of the conversation `own`, or else of this branch's latest, if that is newer than the handoff. */
export async function findOngoingWork(
  project: Project,
  { handoff, git, own }: { handoff?: StoredHandoff; git?: GitState; own?: ConversationKey },
): Promise<OngoingWork | undefined> {
  if (!project.settings.hooks.checkpoint) return undefined;
  try {
    const checkpoint = await latestRolling(project, own ? isConversation(own) : isOnThisBranch(project));
    if (!checkpoint || (!own && handoff && workedAt(checkpoint) <= handoff.date.getTime())) return undefined;
    const { previewHandoff } = await import('../preview.ts');
    const { agent, session } = checkpoint;
    const body = await previewHandoff(project, rollingSource(checkpoint), git);
    const work = {
      branch: checkpoint.branch,
      date: new Date(workedAt(checkpoint)),
      changedFiles: () => changedFilesIn(body),
    };
    if (!own && new Merges(project).isMerged(work)) return undefined;
    const sources = [{ agent, session }, ...(checkpoint.inheritedFrom ?? [])].slice(0, MAX_SOURCES);
    return { agent, session, body, lastHeardAt: lastHeardAt(checkpoint), sources };
  } catch (error) {
    project.host.warn(`Skipped a damaged rolling checkpoint: ${errorMessage(error)}`);
    return undefined;
  }
}
