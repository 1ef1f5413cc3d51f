import { joinLines, uniqueBy } from '../../util/index.ts';
import type { EnrichedRecord } from './save.ts';

function outcomeOf({ path, duplicate, amended, supersededBy, links }: EnrichedRecord): string[] {
  if (supersededBy)
    return [`Already saved as ${path}, which ${supersededBy} supersedes. To go back to it, supersede that one.`];
  if (duplicate) return [`${amended ? 'Updated' : 'Already saved as'} ${path}`];
  return [`Saved ${path}`, ...links.map(({ relationType, to }) => `Linked: ${relationType} ${to}`)];
}

/** What was saved, its conflicts, the `near` records under `label`, and how to replace the first of them. */
function render(
  saved: EnrichedRecord,
  label: string,
  near: EnrichedRecord['nearest'],
  advice: (id: string) => string,
): string {
  const { conflicts, duplicate } = saved;
  const others = uniqueBy([...conflicts, ...(duplicate ? [] : near)], ({ id }) => id);
  return joinLines([
    ...outcomeOf(saved),
    ...others.map(({ id, title }, index) => `${index < conflicts.length ? 'Conflicts with' : label} ${id}: ${title}`),
    others[0] && advice(others[0].id),
    conflicts[0] && `If both hold, run: mixai memory edit ${saved.id} --holds-with ${conflicts[0].id}`,
  ]);
}

export function renderSaved(saved: EnrichedRecord): string {
  const advice = (id: string): string => `If it replaces that, run: mixai memory edit ${saved.id} --supersedes ${id}`;
  return render(saved, 'Similar to', saved.similar, advice);
}

/** A model can see a contradiction that no pattern does, so it is shown more than a person is. */
export function renderSavedForAgent(saved: EnrichedRecord): string {
  const advice = (id: string): string =>
    `If yours replaces any of these, call memory_save again with the same text and supersedes: ["${id}"]. That makes no second copy.`;
  return render(saved, 'Also holds:', [...saved.similar, ...saved.nearest], advice);
}
