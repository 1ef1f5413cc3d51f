import { groupBy } from '../../../util/index.ts';
import type { Graph } from '../../graph/types.ts';
import type { Skip } from '../importer.ts';
import { type Row, textOf } from '../rows.ts';
import { placeOf } from './records.ts';
import type { Store } from './stores.ts';

/** Memorix lists each record under its entity. The record itself is imported, with that entity as a tag. */
const POINTER = /^\[#\d+\] /;

/**
 * This project's part of a graph that has no project field. An entity is ours when a shared record of ours names it,
 * or when no record names it and relations lead to it from ours.
 */
export function ownGraph({ graph, observations }: Store, isOurs: (row: Row) => boolean, skip: Skip): Graph {
  const namesIn = (rows: Row[]): Set<string> => new Set(rows.map(({ entityName }) => textOf(entityName)));
  const claimed = namesIn(observations);
  const foreign = namesIn(observations.filter((row) => !isOurs(row)));
  const ours = namesIn(observations.filter((row) => isOurs(row) && placeOf(row) === 'shared'));
  const bothWays = graph.relations.flatMap(({ from, to }) => [
    { from, to },
    { from: to, to: from },
  ]);
  const relationsFrom = groupBy(bothWays, ({ from }) => from);
  if (foreign.size === 0 && observations.length > 0) {
    const everyName = [...graph.entities.map(({ name }) => name), ...relationsFrom.keys()];
    for (const name of everyName) if (!claimed.has(name)) ours.add(name);
  }
  // A set's loop also visits what is added to it meanwhile.
  for (const name of ours) {
    if (foreign.has(name)) continue;
    for (const { to } of relationsFrom.get(name) ?? []) if (!claimed.has(to)) ours.add(to);
  }

  const entities = graph.entities.flatMap((entity) => {
    const { name } = entity;
    if (!ours.has(name)) {
      skip(name, 'an entity that no shared record of this project leads to');
      return [];
    }
    const own = entity.observations.filter((text) => !POINTER.test(text));
    if (own.length < entity.observations.length)
      skip(name, "an entity's list of its records, which have its name as a tag instead");
    if (foreign.has(name) && own.length > 0) skip(name, 'the observations of an entity that another project also uses');
    return [{ ...entity, observations: foreign.has(name) ? [] : own }];
  });
  const relations = graph.relations.filter(({ from, relationType, to }) => {
    const isOwn = ours.has(from) && ours.has(to) && !(foreign.has(from) && foreign.has(to));
    if (!isOwn) skip(`${from} → ${relationType} → ${to}`, "a relation that may be another project's, or is personal");
    return isOwn;
  });
  return { entities, relations };
}
