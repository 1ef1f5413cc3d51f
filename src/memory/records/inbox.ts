import { listStoreFolder, type Project, readStoreFile, unlinkedLocalPath } from '../../project/index.ts';
import { slugify } from '../ids.ts';
import { parseDocument } from '../store/document.ts';
import { ARCHIVE } from '../store/layout.ts';
import { type Draft, type NewRecord, toDraft } from './draft.ts';
import { readTombstones } from './tombstones.ts';
import { folderOf } from './types.ts';
import { writeDraft } from './write.ts';

/** The same words have the same title, and so the same slug in their file's name. That spares opening the catalog. */
function isSaved(project: Project, { type, shownTitle, fingerprint }: Draft): boolean {
  const slug = slugify(shownTitle);
  const hasWords = (file: string): boolean => {
    try {
      return parseDocument(file, readStoreFile(project, file) ?? '').summary.fingerprints.includes(fingerprint);
    } catch {
      return false;
    }
  };
  const folders = ['local/inbox', ...['', 'local/', `${ARCHIVE}/`].map((place) => place + folderOf(type))];
  return folders.some((folder) =>
    listStoreFolder(project, folder).some(({ name }) => name.includes(slug) && hasWords(`${folder}/${name}`)),
  );
}

/** Saves captures without a lock, for a hook, which must not wait. The caller keeps two processes from saving the same. */
export function addToInbox(project: Project, inputs: NewRecord[]): void {
  if (!unlinkedLocalPath(project, 'inbox')) return;
  const tombstones = readTombstones(project);
  for (const input of inputs) {
    const draft = toDraft(project, { ...input, place: 'inbox' }, project.host.now());
    if (!tombstones.has(draft.fingerprint) && !isSaved(project, draft)) writeDraft(project, draft, false);
  }
}
