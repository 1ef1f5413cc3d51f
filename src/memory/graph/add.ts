import { createStoreFile, type Project, withLock } from '../../project/index.ts';
import { prepareToSave } from '../../secrets/index.ts';
import { UserError } from '../../util/index.ts';
import { slugify } from '../ids.ts';
import { addFile, ENTITIES, ENTITY_FILE, LOOSE_RELATIONS } from './files.ts';
import { formatEntity, formatObservations, formatRelations } from './format.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';
import { copyCounter, type Entity, type Relation, relationKey } from './types.ts';
import { hashOfParts, storedName } from './values.ts';

/** Runs one change on the graph as it is, while no other process changes it. */
export function changeGraph<T>(project: Project, change: (snapshot: Snapshot) => T): Promise<T> {
  return withLock(project, 'graph', () => change(readSnapshot(project)));
}

/** Dates for new files, each later than any before it, even within a millisecond or after a clock was set back. */
function dateSource(project: Project, { files }: Snapshot): () => Date {
  let time = Math.max(project.host.now().getTime(), (files.at(-1)?.time ?? 0) + 1);
  return () => new Date(time++);
}

export function knownName(project: Project, { byName }: Snapshot, name: string): string {
  return byName.has(name) ? name : storedName(name, prepareToSave(project, name));
}

export function storedRelation(project: Project, snapshot: Snapshot, { from, to, relationType }: Relation): Relation {
  return {
    from: knownName(project, snapshot, from),
    to: knownName(project, snapshot, to),
    relationType: prepareToSave(project, relationType),
  };
}

function writeObservations(project: Project, folder: string, name: string, observations: string[], date: Date): void {
  addFile(project, folder, date, observations[0] ?? 'created', formatObservations(name, observations, date));
}

/** A known name is skipped, with its observations. Returns those added, as they were stored. */
export function createEntities(project: Project, input: { entities: Entity[] }): Promise<{ entities: Entity[] }> {
  return changeGraph(project, (snapshot) => {
    const entities = input.entities
      .map(({ name, entityType, observations }) => ({
        name: knownName(project, snapshot, name),
        entityType: prepareToSave(project, entityType),
        observations: observations.map((text) => prepareToSave(project, text)),
      }))
      .filter(({ name }) => !snapshot.byName.has(name));
    const nextDate = dateSource(project, snapshot);
    const copyOf = copyCounter();
    for (const entity of entities) {
      const folder = createFolder(project, entity, copyOf(entity.name));
      // This file is written even with no observation, since its date is the entity's place in the order.
      writeObservations(project, folder, entity.name, entity.observations, nextDate());
    }
    return { entities };
  });
}

/** The hash keeps apart names that differ only in case or in what a file name cannot hold. */
function createFolder(project: Project, entity: Entity, copy: number): string {
  // The name is in use only if that folder's ENTITY.md is damaged, or names another entity after a hand edit.
  for (let attempt = 0; ; attempt++) {
    const hash = hashOfParts(entity.name, entity.entityType, copy, attempt);
    const folder = `${ENTITIES}/${slugify(entity.name) || 'entity'}-${hash}`;
    if (createStoreFile(project, `${folder}/${ENTITY_FILE}`, formatEntity(entity, copy))) return folder;
  }
}

/** Known strings are skipped. One unknown entity fails the call, and nothing is added. */
export function addObservations(
  project: Project,
  input: { observations: { entityName: string; contents: string[] }[] },
): Promise<{ results: { entityName: string; addedObservations: string[] }[] }> {
  return changeGraph(project, (snapshot) => {
    const additions = input.observations.map(({ entityName, contents }) => {
      const entity = snapshot.byName.get(knownName(project, snapshot, entityName));
      // This is the official server's exact message.
      if (!entity) throw new UserError(`Entity with name ${entityName} not found`, '');
      const known = new Set(entity.observations);
      const added = contents.map((text) => prepareToSave(project, text)).filter((text) => !known.has(text));
      entity.observations = entity.observations.concat(added);
      return { entity, added };
    });
    const nextDate = dateSource(project, snapshot);
    for (const { entity, added } of additions) {
      if (added.length > 0) writeObservations(project, entity.folder, entity.name, added, nextDate());
    }
    return { results: additions.map(({ entity, added }) => ({ entityName: entity.name, addedObservations: added })) };
  });
}

/** A known relation is skipped. Its ends need not be entities. */
export function createRelations(
  project: Project,
  input: { relations: Relation[] },
): Promise<{ relations: Relation[] }> {
  return changeGraph(project, (snapshot) => {
    const known = new Set(snapshot.relations.map(relationKey));
    const relations = input.relations
      .map((relation) => storedRelation(project, snapshot, relation))
      .filter((relation) => !known.has(relationKey(relation)));
    const nextDate = dateSource(project, snapshot);
    for (const { folder, copy, members } of groupNeighbours(snapshot, relations)) {
      const date = nextDate();
      addFile(project, folder, date, 'relations', formatRelations(members, date, copy));
    }
    return { relations };
  });
}

interface RelationGroup {
  folder: string;
  copy: number;
  members: Relation[];
}

/** Only consecutive relations share a file, so that the files' dates keep the order of the call. */
function groupNeighbours({ byName }: Snapshot, relations: Relation[]): RelationGroup[] {
  const groups: RelationGroup[] = [];
  const copyOf = copyCounter();
  for (const relation of relations) {
    const folder = (byName.get(relation.from) ?? byName.get(relation.to))?.folder ?? LOOSE_RELATIONS;
    const copy = copyOf(relationKey(relation));
    const last = groups.at(-1);
    if (last?.folder === folder && last.copy === copy) last.members.push(relation);
    else groups.push({ folder, copy, members: [relation] });
  }
  return groups;
}
