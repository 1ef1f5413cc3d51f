import { type ConversationEvent, findAgent } from '../../agents/index.ts';
import type { StoredHandoff } from '../../memory/index.ts';
import { listJournals, type Project, projectPath, storePath } from '../../project/index.ts';
import { errorMessage } from '../../util/index.ts';
import { previewHandoff } from '../preview.ts';
import { readGitState } from '../workplace/git-state.ts';
import { lastHeardAt, rollingSource, workedAt } from './find.ts';
import { ROLLING_FOLDER, type RollingCheckpoint, readRollingFile } from './journal.ts';
import { lastTurn } from './steps.ts';
import { catchUp } from './update.ts';

/** A conversation's work that no handoff holds, known from its rolling checkpoint. */
export interface UnfinishedWork {
  id: string;
  /** The work's journal, relative to the project root. */
  path: string;
  agent: string;
  branch?: string;
  workedAt: Date;
  lastHeardAt: Date;
  /** The body that its handoff would have. */
  body: string;
}

const MAX_CONVERSATIONS = 8;
const SESSION_CHARS = 8;

/** True for a step that shows work to continue. A question that was answered is not such work. */
function isWork(step: ConversationEvent): boolean {
  return step.kind === 'edit' || step.kind === 'todos' || (step.kind === 'stop' && step.endedBy !== 'completed');
}

/** Drops a last turn with no work in it, such as the turn in which the user asks what to continue. */
function withoutIdleTurn(checkpoint: RollingCheckpoint): RollingCheckpoint {
  const turn = lastTurn(checkpoint.steps);
  const isIdle = !turn.some((step) => step.kind === 'edit' || step.kind === 'stop');
  return isIdle ? { ...checkpoint, steps: checkpoint.steps.slice(0, -turn.length) } : checkpoint;
}

/** The unfinished work of the latest conversations, on any branch. */
export async function unfinishedWork(project: Project, handoffs: StoredHandoff[]): Promise<UnfinishedWork[]> {
  const journals = project.settings.hooks.checkpoint ? listJournals(project, ROLLING_FOLDER) : [];
  if (journals.length === 0) return [];
  const git = readGitState(project);
  const found: UnfinishedWork[] = [];
  for (const { name } of journals) {
    if (found.length === MAX_CONVERSATIONS) break;
    try {
      const whole = readRollingFile(project, name);
      if (!findAgent(whole.agent)) continue;
      await catchUp(project, whole);
      const checkpoint = withoutIdleTurn(whole);
      const { agent, session, branch, steps } = checkpoint;
      const date = new Date(workedAt(checkpoint));
      const isHandedOver = handoffs.some((one) => one.session === session && one.date >= date);
      if (isHandedOver || !steps.some(isWork)) continue;
      const day = (steps.find(({ at }) => at)?.at ?? date.toISOString()).slice(0, 10);
      found.push({
        id: `${day}-${agent}-${session.replace(/\W/g, '').slice(-SESSION_CHARS)}`,
        path: projectPath(project, storePath(project, `local/${ROLLING_FOLDER}/${name}`)),
        agent,
        branch,
        workedAt: date,
        lastHeardAt: lastHeardAt(checkpoint),
        body: await previewHandoff(project, rollingSource(checkpoint), branch === git?.branch ? git : undefined),
      });
    } catch (error) {
      project.host.warn(`Skipped a damaged rolling checkpoint: ${errorMessage(error)}`);
    }
  }
  return found;
}
