import type { Agent } from '../agents/index.ts';
import { type AgentStatus, agentsInOrder, findProgram, probeAgent } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';

/** The other agents that are installed and not at a limit. Asking about a login would start each, and keep the user waiting. */
export async function readyAgents(project: Project, except: Agent): Promise<AgentStatus[]> {
  const machine = readMachineSettings(project);
  const statuses = await Promise.all(
    agentsInOrder(project, machine)
      .filter((agent) => agent !== except && machine.providers[agent.id]?.enabled !== false)
      .map((agent) =>
        probeAgent(project, { ...agent, auth: undefined }, findProgram(project.host, machine, agent).path),
      ),
  );
  return statuses.filter(({ ready }) => ready).sort((a, b) => Number(a.appOnly ?? 0) - Number(b.appOnly ?? 0));
}
