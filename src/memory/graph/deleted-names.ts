import { existsSync } from 'node:fs';
import { createStoreFile, type Project, storePath } from '../../project/index.ts';
import { shortHash } from '../../util/index.ts';
import { TOMBSTONES } from '../store/layout.ts';

const TOMBSTONE_TEXT = 'An entity was deleted. Delete this file to let an import bring it back.\n';

export const tombstoneOf = (name: string): string => `local/${TOMBSTONES}/entity-${shortHash(name, 16)}`;

export function wasDeleted(project: Project, name: string): boolean {
  return existsSync(storePath(project, tombstoneOf(name)));
}

export function rememberDeletion(project: Project, name: string): void {
  if (!wasDeleted(project, name)) createStoreFile(project, tombstoneOf(name), TOMBSTONE_TEXT);
}
