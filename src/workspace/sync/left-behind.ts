import { findAgent } from '../../agents/index.ts';
import { redact } from '../../secrets/index.ts';
import { groupBy, limitList, plural, unique, uniqueBy } from '../../util/index.ts';
import { type Item, type LeftBehind, nounOf, type Reader, targetId } from './item.ts';

export const NAME_IT = 'To copy it, name it with --only.';

const keyOf = ({ target }: Item, reason: string): string => `${targetId(target)}\0${reason}`;

/** What agents do not get of the subagents, permissions, ignores and hooks. */
export class Omissions {
  private readonly found = new Map<string, LeftBehind>();

  /** Without a reader, the reason applies to all agents. */
  add(source: Item, reason: string, reader?: Reader): void {
    const { kind, name, target } = source;
    const [key, path] = [keyOf(source, reason), target.path];
    const known = this.found.get(key) ?? { kind, name: redact(name), path, agents: [], reason: redact(reason) };
    this.found.set(key, { ...known, agents: unique([...known.agents, ...(reader ? [reader.agent.id] : [])]) });
  }

  /** Drops what was noted of a copy that was planned and then could not be written, and gives this reason instead. */
  replace(source: Item, reason: string, reader: Reader): void {
    for (const [key, known] of this.found) {
      if (!key.startsWith(keyOf(source, '')) || !known.agents.includes(reader.agent.id)) continue;
      known.agents = known.agents.filter((id) => id !== reader.agent.id);
      if (known.agents.length === 0) this.found.delete(key);
    }
    this.add(source, reason, reader);
  }

  all(): LeftBehind[] {
    return [...this.found.values()];
  }
}

/** A paragraph for the things of one file that stay behind for one reason. */
export function describeLeftBehind(leftBehind: LeftBehind[], limit: number): string[] {
  const groups = groupBy(leftBehind, ({ kind, path, agents, reason }) =>
    [kind, kind === 'subagent' || path, agents, reason].join('\0'),
  );
  // One entry can state a rule for each of several tools.
  const distinct = (group: LeftBehind[]): LeftBehind[] => uniqueBy(group, ({ path, name }) => `${path} ${name}`);
  return [...groups.values()].map(distinct).flatMap((group) =>
    group.slice(0, 1).map(({ kind, path, agents, reason }) => {
      const where = group.every((each) => each.path === path) ? ` in ${path}` : '';
      const whom = agents.length > 0 ? `, for ${agents.map((id) => findAgent(id)?.name).join(', ')}` : '';
      const names = group.map(({ name }) => name);
      const shown = limitList(names, limit, (count) => `and ${count} more`);
      return `${plural(group.length, nounOf(kind))}${where}${whom}: ${reason}\n    ${shown.join(', ')}`;
    }),
  );
}
