import { AGENTS, type Agent } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { Editor } from './editor.ts';
import { addHooks, filesWithHooks } from './hooks.ts';
import { hasServer, projectServerFiles } from './server.ts';

export interface HookStatus {
  id: string;
  /** `outdated` is anything between all and none; `blocked` means that a file of the agent's cannot be edited. */
  status: 'installed' | 'outdated' | 'missing' | 'blocked' | 'unsupported';
  /** The files that hold mixai's hooks. */
  files: string[];
  problem?: string;
}

/** The agents for which the project has any hook or server entry. Only the files decide, so all clones agree. */
export async function integratedAgents(project: Project): Promise<Agent[]> {
  const editor = new Editor(project);
  const hooked: Agent[] = [];
  for (const agent of AGENTS) if ((await filesWithHooks(editor, agent)).length > 0) hooked.push(agent);
  // An entry in a file that several agents load counts for the first of them, unless another agent explains it.
  const explained = new Set<string>();
  const found = new Set(hooked);
  for (const agent of new Set([...hooked, ...AGENTS])) {
    const file = (await projectServerFiles(project, agent)).find((one) => hasServer(editor, one));
    if (!file || explained.has(file.path)) continue;
    explained.add(file.path);
    found.add(agent);
  }
  return AGENTS.filter((agent) => found.has(agent));
}

async function hookStatusOf(project: Project, agent: Agent): Promise<HookStatus> {
  const { id } = agent;
  const editor = new Editor(project);
  const files = await filesWithHooks(editor, agent);
  if (!agent.hooks) return { id, status: 'unsupported', files };
  await addHooks(editor, agent);
  const [problem] = editor.problems;
  if (problem) return { id, status: 'blocked', files, problem };
  if (files.length === 0) return { id, status: 'missing', files };
  return { id, status: editor.plan().length > 0 ? 'outdated' : 'installed', files };
}

export async function hookStatuses(project: Project, agents: Agent[]): Promise<{ agents: HookStatus[] }> {
  return { agents: await Promise.all(agents.map((agent) => hookStatusOf(project, agent))) };
}
