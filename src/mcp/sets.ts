import { UserError } from '../util/index.ts';
import type { Tool, ToolSet } from './tool.ts';

/** Each set by its name in `--tools`. Only those that are asked for are loaded. */
const SETS: Record<string, () => Promise<{ default: ToolSet }>> = {
  core: () => import('./sets/core.ts'),
  tasks: () => import('./sets/tasks.ts'),
  graph: () => import('./sets/graph.ts'),
  upkeep: () => import('./sets/upkeep.ts'),
  workspace: () => import('./sets/workspace.ts'),
};

const INTRODUCTION = 'Memory shared by all agents.';
const CLOSING = '- If no project is known, pass its absolute path as projectRoot.';

export interface ServedTools {
  tools: Map<string, Tool>;
  instructions: string;
}

export async function loadSets(names: string[]): Promise<ServedTools> {
  const available = Object.keys(SETS);
  const wanted = names.length > 0 ? names.map((name) => name.toLowerCase()) : ['core'];
  const unknown = wanted.find((name) => name !== 'all' && !available.includes(name));
  if (unknown) throw new UserError(`There is no tool set "${unknown}".`, `Use any of: ${available.join(', ')}, all.`);
  const chosen = Object.entries(SETS).filter(([name]) => wanted.includes(name) || wanted.includes('all'));
  const sets = await Promise.all(chosen.map(async ([, load]) => (await load()).default));
  const firstLine = [INTRODUCTION, ...sets.map(({ gist }) => gist)].join(' ');
  return {
    tools: new Map(sets.flatMap(({ tools }) => tools).map((tool) => [tool.name, tool])),
    instructions: [firstLine, ...sets.map(({ guide }) => guide), CLOSING].join('\n'),
  };
}
