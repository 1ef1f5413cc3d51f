import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS, type Agent, diskReader } from '../../agents/index.ts';
import { withoutBlocks } from '../../edits/index.ts';
import { findProgram, isAppInstalled } from '../../handoff/index.ts';
import type { Project } from '../../project/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { agentsWithInstruction, integratedAgents } from '../../workspace/index.ts';

export interface DetectedAgent {
  agent: Agent;
  /** The evidence that the agent is in use; undefined when there is none. */
  evidence?: string;
}

const WITH_INSTRUCTIONS = AGENTS.filter(({ instructions }) => instructions);

/** Tells which agents are in use here, without starting any. */
export function detectAgents(project: Project, agents = WITH_INSTRUCTIONS): DetectedAgent[] {
  const machine = readMachineSettings(project);
  return agents.map((agent) => {
    if (machine.providers[agent.id]?.enabled === false) return { agent };
    if (findProgram(project.host, machine, agent).path || isAppInstalled(project.host, agent))
      return { agent, evidence: 'installed' };
    return { agent, evidence: agent.instructions?.signs.find((path) => existsSync(join(project.root, path))) };
  });
}

/** The agents that setup proposes. An AGENTS.md that an earlier run wrote does not count as a sign of another agent. */
export function agentsToSetUp(project: Project): Agent[] {
  const found = detectAgents(project).filter(({ evidence }) => evidence);
  const isOurs = !withoutBlocks(diskReader(project)('AGENTS.md') ?? '').trim();
  const certain = found.filter(({ evidence }) => !isOurs || evidence !== 'AGENTS.md');
  return (certain.length > 0 ? certain : found).map(({ agent }) => agent);
}

/** The integrated or installed agents. The project's files count only at first, as integrating writes some. */
export async function agentsToIntegrate(project: Project): Promise<Agent[]> {
  const integrated = await integratedAgents(project);
  const hasInstruction = agentsWithInstruction(project).length > 0;
  return detectAgents(project, AGENTS).flatMap(({ agent, evidence }) =>
    integrated.includes(agent) || evidence === 'installed' || (evidence && !hasInstruction) ? agent : [],
  );
}
