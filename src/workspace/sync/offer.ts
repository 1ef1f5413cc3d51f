import { findAgent } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { plural, unique } from '../../util/index.ts';
import { chooseCopies } from './choose.ts';
import { type Item, KINDS, nounOf, targetId } from './item.ts';
import { survey } from './survey.ts';

/** The offer gives only counts, since a name from the repository could be an instruction to the model. */
function count(items: Item[]): string {
  return KINDS.map((kind) => ({ kind, total: items.filter((item) => item.kind === kind).length }))
    .flatMap(({ kind, total }) => (total > 0 ? plural(total, nounOf(kind)) : []))
    .join(', ');
}

export async function describeOffer(project: Project, caller: string | undefined): Promise<string | undefined> {
  const found = await survey(project, false);
  const agent = caller === undefined ? undefined : findAgent(caller);
  const copied = new Set(found.records.all().map(({ source }) => targetId(source)));
  const lacking = agent
    ? chooseCopies(found, { to: [agent] }).wanted.flatMap(({ source, copy }) => (copy.target.hash() ? [] : source))
    : found.sources.filter(
        ({ target, readers, heldBack, unportable }) =>
          !heldBack &&
          !unportable &&
          !copied.has(targetId(target)) &&
          readers.length * 2 < found.agentFiles.readers.length,
      );
  if (lacking.length === 0) return undefined;
  const whom = agent ? `that ${agent.name} lacks` : 'that only some agents load';
  return `This project has set-up ${whom}: ${count(unique(lacking))}. Tell the user that "mixai workspace sync --to ${agent?.id ?? 'AGENT'}" copies it.`;
}
