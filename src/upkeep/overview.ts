import { basename } from 'node:path';
import { type Checker, checkDrift, type DriftReport } from '../drift/index.ts';
import { currentBranch } from '../git/index.ts';
import { type AgentStatus, agentStatuses } from '../handoff/index.ts';
import { textField } from '../markdown/index.ts';
import { inboxSize, latestHandoff } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { hasPage, modeOf, ROUTER } from '../scaffold/index.ts';
import { recentActivity } from './events.ts';
import { checkHeartbeat, type Heartbeat } from './heartbeat.ts';

export interface Overview {
  name: string;
  branch?: string;
  isSetUp: boolean;
  /** Absent when there is nothing to check. */
  drift?: Pick<DriftReport, 'score' | 'issues'>;
  /** Only the memory of an environment has a heartbeat. */
  heartbeat?: Heartbeat;
  handoff?: { id: string; title: string; by?: string; date: string };
  /** How many proposals wait for review. */
  inbox: number;
  agents: AgentStatus[];
  /** Records and handoffs saved on each day, oldest first. */
  activity: number[];
}

const ACTIVITY_DAYS = 14;

export async function readOverview(project: Project, checkers: Checker[]): Promise<Overview> {
  const isSetUp = hasPage(project, ROUTER);
  // A folder that is no project may be a whole disk.
  const isProject = isSetUp || project.repository !== undefined;
  const [{ agents }, report, heartbeat] = await Promise.all([
    agentStatuses(project),
    isProject ? checkDrift(project, checkers) : undefined,
    isSetUp && modeOf(project) === 'agent-memory' ? checkHeartbeat(project) : undefined,
  ]);
  const handoff = latestHandoff(project);
  return {
    name: basename(project.root),
    branch: currentBranch(project),
    isSetUp,
    drift: report?.filesChecked ? { score: report.score, issues: report.issues } : undefined,
    heartbeat,
    handoff: handoff && {
      id: handoff.id,
      title: handoff.title,
      by: textField(handoff.data, 'by'),
      date: handoff.date.toISOString(),
    },
    inbox: inboxSize(project),
    agents,
    activity: recentActivity(project, ACTIVITY_DAYS),
  };
}
