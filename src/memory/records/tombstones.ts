import { listStoreFolder, type Project } from '../../project/index.ts';
import { TOMBSTONES } from '../store/layout.ts';

/** The tombstone of each forgotten text, by fingerprint. */
export function readTombstones(project: Project): Map<string, string> {
  return new Map(
    [TOMBSTONES, `local/${TOMBSTONES}`].flatMap((folder) =>
      listStoreFolder(project, folder).map(({ name }): [string, string] => [name, `${folder}/${name}`]),
    ),
  );
}
