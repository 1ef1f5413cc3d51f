import { findAgent } from '../../agents/index.ts';
import { redact } from '../../secrets/index.ts';
import { groupBy, plural, unique } from '../../util/index.ts';
import { type Item, type LeftBehind, nounOf, type Reader } from './item.ts';

export const NAME_IT = 'To copy it, name it with --only.';

/** What agents do not get of the subagents, permissions, ignores and hooks. */
export class Omissions {
  private readonly found = new Map<string, LeftBehind>();

  /** Without a reader, it holds for all. */
  add({ kind, name, target: { path } }: Item, reason: string, reader?: Reader): void {
    const key = [kind, name, path, reason].join('\0');
    const known = this.found.get(key) ?? { kind, name: redact(name), path, agents: [], reason: redact(reason) };
    this.found.set(key, { ...known, agents: unique([...known.agents, ...(reader ? [reader.agent.id] : [])]) });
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
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ kind, path, agents, reason }) => {
      const where = group.every((each) => each.path === path) ? ` in ${path}` : '';
      const whom = agents.length > 0 ? `, for ${agents.map((id) => findAgent(id)?.name).join(', ')}` : '';
      const names = group.slice(0, limit).map(({ name }) => name);
      const rest = group.length > limit ? [`and ${group.length - limit} more`] : [];
      return `${plural(group.length, nounOf(kind))}${where}${whom}: ${reason}\n    ${[...names, ...rest].join(', ')}`;
    }),
  );
}
