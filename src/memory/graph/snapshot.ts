import { posix } from 'node:path';
import type { Project } from '../../project/index.ts';
import { unique, uniqueBy } from '../../util/index.ts';
import { type Folder, readFolders, type StoredFile } from './files.ts';
import { copyCounter, type Entity, type Relation, relationKey } from './types.ts';

export interface StoredEntity extends Entity {
  /** The folder that new files are added to. */
  folder: string;
  /** The files that define the entity or hold its observations, oldest first. */
  files: StoredFile[];
}

/** The graph as its files have it now. */
export interface Snapshot {
  entities: StoredEntity[];
  /** The first entity of each name. */
  byName: Map<string, StoredEntity>;
  relations: Relation[];
  files: StoredFile[];
}

/** The type of an entity whose ENTITY.md gives none, or was deleted on one branch while another added to it. */
const UNKNOWN_TYPE = 'unknown';

/** The sort is stable, so files without a date come first, in the order of their paths. */
const byTime = (a: { time?: number }, b: { time?: number }): number => (a.time ?? 0) - (b.time ?? 0);

/** Two branches can each add the same item, which then counts once. Copies are kept only if one call made them. */
function withoutRepeats<T>(items: { value: T; key: string }[]): T[] {
  return uniqueBy(items, ({ key }) => key).map(({ value }) => value);
}

function observationsOf(files: StoredFile[]): string[] {
  return withoutRepeats(
    files.flatMap(({ observations }) => {
      const copyOf = copyCounter();
      return observations.map(({ value }) => ({ value, key: `${copyOf(value)} ${value}` }));
    }),
  );
}

function entitiesIn(folders: Folder[]): StoredEntity[] {
  const parts = folders.flatMap(({ path, main, additions }) => {
    const own = additions.filter(({ observations, relations }) => observations.length > 0 || relations.length === 0);
    const files = [...(main ? [main] : []), ...own.sort(byTime)];
    if (files.length === 0) return [];
    const name = (main ?? files[0])?.name ?? posix.basename(path);
    return [{ path, name, main, files, time: files.find(({ time }) => time !== undefined)?.time }];
  });
  // Branches that give one name different types make two folders, and the older type holds.
  const entities = new Map<string, Omit<StoredEntity, 'observations'>>();
  for (const { path, name, main, files } of parts.sort(byTime)) {
    const key = `${main?.copy ?? 1} ${name}`;
    const entity = entities.get(key) ?? { name, entityType: UNKNOWN_TYPE, folder: path, files: [] };
    if (entity.files.every(({ entityType }) => entityType === undefined))
      entity.entityType = main?.entityType ?? UNKNOWN_TYPE;
    entities.set(key, { ...entity, files: [...entity.files, ...files].sort(byTime) });
  }
  return [...entities.values()].map((entity) => ({ ...entity, observations: observationsOf(entity.files) }));
}

export function readSnapshot(project: Project): Snapshot {
  const folders = readFolders(project);
  const entities = entitiesIn(folders);
  const files = folders.flatMap(({ main, additions }) => (main ? [main, ...additions] : additions)).sort(byTime);
  const relations = withoutRepeats(
    files.flatMap(({ relations, copy }) =>
      relations.map(({ value }) => ({ value, key: `${copy} ${relationKey(value)}` })),
    ),
  );
  return { entities, byName: new Map(entities.toReversed().map((entity) => [entity.name, entity])), relations, files };
}

/** The entities' names, in no set order. It reads one small file for each, and takes no lock. */
export function entityNames(project: Project): string[] {
  return unique(entitiesIn(readFolders(project, { additions: false })).map(({ name }) => name));
}
