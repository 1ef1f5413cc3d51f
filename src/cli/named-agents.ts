import { AGENTS, type Agent, requireAgent } from '../agents/index.ts';
import { splitLists } from '../util/index.ts';

/** The agents that a repeatable flag names, with commas or as `all`. Their order is mixai's own. */
export function namedAgents(lists: string[]): Agent[] {
  const names = splitLists(lists, ',');
  const named = names.flatMap((name) => (name.toLowerCase() === 'all' ? AGENTS : requireAgent(name)));
  return AGENTS.filter((agent) => named.includes(agent));
}
