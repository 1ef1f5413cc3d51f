import { dirname } from 'node:path';
import {
  findRepository,
  hasMemory,
  journalBytes,
  locateProject,
  openProject,
  type Project,
} from '../../project/index.ts';
import { type ConversationKey, rollingBytes } from '../rolling/journal.ts';
import { notesJournalOf } from './notes.ts';

/**
 * The project that a conversation belongs to. Its hooks fire in whatever folder it has entered, and that may be a
 * submodule or another repository inside the one where it began.
 */
export async function owningProject(opened: Project, key: ConversationKey): Promise<Project> {
  const { host } = opened;
  let owner = opened;
  for (let inner = opened; inner.repository; ) {
    const { root, commonDir } = inner.repository;
    const around = dirname(root) === root ? undefined : findRepository(dirname(root));
    // A worktree inside its own repository is a place of work like any other.
    if (!around || around.commonDir === commonDir) break;
    const outer = locateProject({ ...host, cwd: dirname(root) });
    const { isSubmodule } = await import('../workplace/folders.ts');
    const isPartOfOuter = owner === inner && !hasMemory(inner) && isSubmodule(root);
    if (isPartOfOuter || journalBytes(outer, notesJournalOf(key)) + rollingBytes(outer, key) > 0) owner = outer;
    inner = outer;
  }
  return owner === opened ? opened : { ...openProject(owner.host), host };
}
