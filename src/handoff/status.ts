import { AGENTS, type Agent, type Auth } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { isAppInstalled } from './desktop.ts';
import { describeLimit, type Limit, limitOf } from './limits.ts';
import { findProgram, programVersion, runBriefly } from './programs.ts';

export interface AgentStatus extends Limit {
  id: string;
  name: string;
  installed: boolean;
  /** True when only the agent's app is installed. It can then take a handoff, but cannot run a task. */
  appOnly?: boolean;
  version?: string;
  auth: Auth;
  /** Installed, not known to be signed out, and not at a limit. */
  ready: boolean;
}

/** Whether an agent can take work. `path` is its program, if that is installed. */
export async function probeAgent(project: Project, agent: Agent, path: string | undefined): Promise<AgentStatus> {
  const { host } = project;
  const [login, limit] = await Promise.all([
    path && agent.auth ? runBriefly(host, path, agent.auth.args) : undefined,
    limitOf(project, agent),
  ]);
  const auth =
    (login && login.status !== null && agent.auth?.read(login, host)) || (agent.hasLogin?.(host) ? 'yes' : 'unknown');
  const appOnly = (path === undefined && isAppInstalled(host, agent)) || undefined;
  const installed = appOnly ?? path !== undefined;
  const ready = installed && auth !== 'no' && !limit.limitedUntil;
  return { id: agent.id, name: agent.name, installed, appOnly, auth, ready, ...limit };
}

/** Asks each agent's own program, all at once. Nothing is spent, and no credential file is read. */
export async function agentStatuses(project: Project): Promise<{ agents: AgentStatus[] }> {
  const machine = readMachineSettings(project);
  const statusOf = async (agent: Agent): Promise<AgentStatus> => {
    const { path } = findProgram(project.host, machine, agent);
    const [status, version] = await Promise.all([
      probeAgent(project, agent, path),
      path ? programVersion(project.host, path) : undefined,
    ]);
    return { ...status, version };
  };
  return {
    agents: await Promise.all(AGENTS.filter(({ id }) => machine.providers[id]?.enabled !== false).map(statusOf)),
  };
}

/** Whether an agent can take work, in a few words. */
export function readiness(status: AgentStatus, now: Date): string {
  const { installed, appOnly, auth, usedPercent } = status;
  const limit = describeLimit(status, now);
  if (limit) return limit;
  if (!installed) return 'not installed';
  if (auth === 'no') return 'not signed in';
  if (appOnly) return 'ready, in its app';
  return usedPercent === undefined ? 'ready' : `ready, ${Math.round(usedPercent)}% used`;
}
