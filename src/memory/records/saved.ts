import type { EnrichedRecord } from './save.ts';

function outcomeOf({ path, duplicate, amended, supersededBy, links }: EnrichedRecord): string[] {
  if (supersededBy)
    return [`Already saved as ${path}, which ${supersededBy} supersedes. To go back to it, supersede that one.`];
  if (duplicate) return [`${amended ? 'Updated' : 'Already saved as'} ${path}`];
  return [`Saved ${path}`, ...links.map(({ relationType, to }) => `Linked: ${relationType} ${to}`)];
}

/** The conflicts, then the other records to look at. */
function othersOf(
  { conflicts, duplicate }: EnrichedRecord,
  label: string,
  near: EnrichedRecord['nearest'],
): { id: string; line: string }[] {
  const rest = duplicate
    ? []
    : near.filter(({ id }, index) => ![...conflicts, ...near.slice(0, index)].some((other) => other.id === id));
  return [
    ...conflicts.map(({ id, title }) => ({ id, line: `Conflicts with ${id}: ${title}` })),
    ...rest.map(({ id, title }) => ({ id, line: `${label} ${id}: ${title}` })),
  ];
}

const bothHold = ({ id, conflicts: [rival] }: EnrichedRecord): string[] =>
  rival ? [`If both hold, run: mixai memory edit ${id} --holds-with ${rival.id}`] : [];

export function renderSaved(saved: EnrichedRecord): string {
  const others = othersOf(saved, 'Similar to', saved.similar);
  const advice = others[0]
    ? [`If it replaces that, run: mixai memory edit ${saved.id} --supersedes ${others[0].id}`]
    : [];
  return [...outcomeOf(saved), ...others.map(({ line }) => line), ...advice, ...bothHold(saved)].join('\n');
}

/** A model can see a contradiction that no pattern does, so it is shown more than a person is. */
export function renderSavedForAgent(saved: EnrichedRecord): string {
  const others = othersOf(saved, 'Also holds:', [...saved.similar, ...saved.nearest]);
  const advice = others[0]
    ? [
        `If yours replaces any of these, call memory_save again with the same text and supersedes: ["${others[0].id}"]. That makes no second copy.`,
      ]
    : [];
  return [...outcomeOf(saved), ...others.map(({ line }) => line), ...advice, ...bothHold(saved)].join('\n');
}
