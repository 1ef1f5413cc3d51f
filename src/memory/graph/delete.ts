import type { Project } from '../../project/index.ts';
import { savedForm } from '../../secrets/index.ts';
import { changeGraph, storedRelation } from './add.ts';
import { rememberDeletion } from './deleted-names.ts';
import { addFile, LOOSE_RELATIONS, removeFile, removeItems, type StoredFile } from './files.ts';
import { formatRelations } from './format.ts';
import { nameSet } from './read.ts';
import type { Snapshot } from './snapshot.ts';
import { type Relation, relationKey } from './types.ts';

/** Deleting something that does not exist is no error, so a deletion always succeeds. */
export interface Deleted {
  success: true;
  message: string;
}

const deleted = (what: string): Deleted => ({ success: true, message: `${what} deleted successfully` });

/** The files that stay when they become empty: ENTITY.md, and the oldest dated file, which holds the entity's place in the order. */
function lastingFiles({ entities }: Snapshot): Set<StoredFile | undefined> {
  return new Set(
    entities.flatMap(({ files }) => [
      ...files.filter(({ isMain }) => isMain),
      files.find(({ time }) => time !== undefined),
    ]),
  );
}

/** A handwritten file can also hold relations between other entities. Those move out first. */
function removeWhole(project: Project, file: StoredFile, touching: StoredFile['relations']): void {
  const others = file.relations.filter((item) => !touching.includes(item)).map(({ value }) => value);
  const date = project.host.now();
  if (others.length > 0) addFile(project, LOOSE_RELATIONS, date, 'relations', formatRelations(others, date, 1));
  removeFile(project, file);
}

/** Deletes entities, and the relations that touch them. */
export function deleteEntities(project: Project, { entityNames }: { entityNames: string[] }): Promise<Deleted> {
  return changeGraph(project, (snapshot) => {
    const names = nameSet(entityNames);
    const ownFiles = new Set(snapshot.entities.flatMap(({ name, files }) => (names.has(name) ? files : [])));
    const lasting = lastingFiles(snapshot);
    for (const file of snapshot.files) {
      const touching = file.relations.filter(({ value }) => names.has(value.from) || names.has(value.to));
      if (ownFiles.has(file)) removeWhole(project, file, touching);
      else removeItems(project, file, touching, lasting.has(file));
    }
    for (const name of names) if (snapshot.byName.has(name)) rememberDeletion(project, name);
    return deleted('Entities');
  });
}

export function deleteObservations(
  project: Project,
  { deletions }: { deletions: { entityName: string; observations: string[] }[] },
): Promise<Deleted> {
  return changeGraph(project, (snapshot) => {
    const lasting = lastingFiles(snapshot);
    const requests = deletions.map(({ entityName, observations }) => ({ names: nameSet([entityName]), observations }));
    for (const { name, files } of snapshot.byName.values()) {
      const given = requests.flatMap(({ names, observations }) => (names.has(name) ? observations : []));
      const texts = new Set(given.flatMap((text) => [text, savedForm(text)]));
      for (const file of files) {
        const items = file.observations.filter(({ value }) => texts.has(value));
        removeItems(project, file, items, lasting.has(file));
      }
    }
    return deleted('Observations');
  });
}

export function deleteRelations(project: Project, { relations }: { relations: Relation[] }): Promise<Deleted> {
  return changeGraph(project, (snapshot) => {
    const keys = new Set(
      relations.flatMap((given) => [given, storedRelation(project, snapshot, given)]).map(relationKey),
    );
    const lasting = lastingFiles(snapshot);
    for (const file of snapshot.files) {
      const items = file.relations.filter(({ value }) => keys.has(relationKey(value)));
      removeItems(project, file, items, lasting.has(file));
    }
    return deleted('Relations');
  });
}
