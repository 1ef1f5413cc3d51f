import type { Project } from '../../project/index.ts';
import { readSnapshot } from './snapshot.ts';
import type { Entity, Graph } from './types.ts';
import { storedName } from './values.ts';

/** Everything, in the order it was added. */
export function readGraph(project: Project): Graph {
  const { entities, relations } = readSnapshot(project);
  return {
    entities: entities.map(({ name, entityType, observations }) => ({ name, entityType, observations })),
    relations: relations.map((relation) => ({ ...relation })),
  };
}

/** The chosen entities, and the relations with either end among them. */
export function subgraph(graph: Graph, isChosen: (entity: Entity, index: number) => boolean): Graph {
  const entities = graph.entities.filter(isChosen);
  const names = new Set(entities.map(({ name }) => name));
  return { entities, relations: graph.relations.filter(({ from, to }) => names.has(from) || names.has(to)) };
}

export function mentions({ name, entityType, observations }: Entity, query: string): boolean {
  const wanted = query.toLowerCase();
  return [name, entityType, ...observations].some((text) => text.toLowerCase().includes(wanted));
}

/** Entities with the whole query in their name, their type or an observation, in any letter case. */
export function searchNodes(project: Project, { query }: { query: string }): Graph {
  return subgraph(readGraph(project), (entity) => mentions(entity, query));
}

/** Names as given and as they would be stored. A handwritten file can hold one that mixai would redact. */
export function nameSet(names: string[]): Set<string> {
  return new Set(names.flatMap((name) => [name, storedName(name)]));
}

export function openNodes(project: Project, { names }: { names: string[] }): Graph {
  const wanted = nameSet(names);
  return subgraph(readGraph(project), ({ name }) => wanted.has(name));
}
