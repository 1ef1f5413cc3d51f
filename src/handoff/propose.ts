import { AGENTS, type Agent, findAgent } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { type MachineSettings, readMachineSettings } from '../settings/index.ts';
import { unique } from '../util/index.ts';
import { latestHere } from './choose.ts';
import { listConversations } from './conversations.ts';
import { type AgentStatus, agentStatuses } from './status.ts';

/** An agent this near its limit would probably stop halfway. */
export const NEARLY_SPENT_PERCENT = 95;

/** The agents that `routing.order` names, then the rest. */
export function agentsInOrder({ host, settings }: Project, machine: MachineSettings): Agent[] {
  const named = (machine.routing.order ?? settings.routing.order).flatMap((name) => {
    const agent = findAgent(name);
    if (!agent) host.warn(`routing.order names "${name}", which is no agent that mixai knows.`);
    return agent ?? [];
  });
  return unique([...named, ...AGENTS]);
}

/** Ranks the agents for the work, and proposes the first if it is ready. The work's source is never proposed. */
export async function proposeTarget(
  project: Project,
  from?: string,
): Promise<{ agents: AgentStatus[]; proposed?: AgentStatus }> {
  const [{ agents }, conversations] = await Promise.all([
    agentStatuses(project),
    from ? [] : listConversations(project),
  ]);
  const source = from ? findAgent(from)?.id : ((await latestHere(project, conversations)) ?? conversations[0])?.agent;
  const order = agentsInOrder(project, readMachineSettings(project)).map(({ id }) => id);
  const drawbacks = ({ id, installed, ready, appOnly, usedPercent = 0 }: AgentStatus): boolean[] => [
    !installed,
    !ready,
    id === source,
    usedPercent >= NEARLY_SPENT_PERCENT,
    appOnly === true,
  ];
  // Each drawback outweighs all the lesser ones together.
  const weight = (status: AgentStatus): number => drawbacks(status).reduce((sum, has) => sum * 2 + Number(has), 0);
  const ranked = agents.toSorted((a, b) => weight(a) - weight(b) || order.indexOf(a.id) - order.indexOf(b.id));
  return { agents: ranked, proposed: ranked.find(({ id, ready }) => ready && id !== source) };
}
