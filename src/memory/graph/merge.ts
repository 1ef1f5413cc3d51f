import type { Project } from '../../project/index.ts';
import { prepareToSave } from '../../secrets/index.ts';
import { sum, unique } from '../../util/index.ts';
import { addObservations, createEntities, createRelations, knownName, storedRelation } from './add.ts';
import { tombstoneOf, wasDeleted } from './deleted-names.ts';
import { readSnapshot } from './snapshot.ts';
import { type Entity, type Graph, relationKey } from './types.ts';

export interface GraphGrowth {
  entities: number;
  observations: number;
  relations: number;
}

interface MergeOptions {
  dryRun: boolean;
  /** Called for a name that is known under another type, which it keeps. */
  onOtherType(entity: Entity): void;
  /** Called for an entity that was deleted on this machine, which stays out with its relations. */
  onDeleted(name: string, tombstone: string): void;
}

/** Adds what is missing here from another graph. Unlike `createEntities`, it keeps the observations of a known name. */
export async function mergeGraph(
  project: Project,
  incoming: Graph,
  { dryRun, onOtherType, onDeleted }: MergeOptions,
): Promise<GraphGrowth> {
  const snapshot = readSnapshot(project);
  const merged = new Map<string, Entity>();
  const isDeleted = (name: string): boolean => !snapshot.byName.has(name) && wasDeleted(project, name);
  for (const entity of incoming.entities) {
    const name = knownName(project, snapshot, entity.name);
    if (isDeleted(name)) {
      onDeleted(name, tombstoneOf(name));
      continue;
    }
    const entityType = prepareToSave(project, entity.entityType);
    const stored = snapshot.byName.get(name);
    const earlier = merged.get(name) ?? { name, entityType: stored?.entityType ?? entityType, observations: [] };
    if (earlier.entityType !== entityType) onOtherType({ ...entity, name });
    const known = new Set(stored?.observations);
    const texts = [...earlier.observations, ...entity.observations.map((text) => prepareToSave(project, text))];
    merged.set(name, { ...earlier, observations: unique(texts).filter((text) => !known.has(text)) });
  }
  const unseen = new Map(
    incoming.relations
      .map((given) => storedRelation(project, snapshot, given))
      .filter(({ from, to }) => !isDeleted(from) && !isDeleted(to))
      .map((each) => [relationKey(each), each]),
  );
  for (const relation of snapshot.relations) unseen.delete(relationKey(relation));

  const growing = [...merged.values()].filter(
    ({ name, observations }) => !snapshot.byName.has(name) || observations.length > 0,
  );
  const entities = growing.filter(({ name }) => !snapshot.byName.has(name));
  if (!dryRun && growing.length + unseen.size > 0) {
    await createEntities(project, { entities });
    // New entities get observations too, in case another process created the name first.
    const observations = growing.map(({ name, observations }) => ({ entityName: name, contents: observations }));
    await addObservations(project, { observations });
    await createRelations(project, { relations: [...unseen.values()] });
  }
  const observations = sum(growing.map((entity) => entity.observations.length));
  return { entities: entities.length, observations, relations: unseen.size };
}
