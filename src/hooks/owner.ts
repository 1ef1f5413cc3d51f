import { dirname } from 'node:path';
import { findRepository, isSubmodule } from '../git/index.ts';
import { type ConversationKey, rollingBytes } from '../handoff/index.ts';
import { hasMemory, journalBytes, locateProject, openProject, type Project } from '../project/index.ts';
import { notesJournalOf } from './notes.ts';

/**
 * The project that a conversation belongs to. Its hooks fire in whatever folder it has entered, and that may be a
 * submodule or another repository inside the one where it began.
 */
export function owningProject(opened: Project, key: ConversationKey): Project {
  const { host } = opened;
  let owner = opened;
  for (let inner = opened; inner.repository; ) {
    const { root, commonDir } = inner.repository;
    const around = dirname(root) === root ? undefined : findRepository(dirname(root));
    // A worktree inside its own repository is a place of work like any other.
    if (!around || around.commonDir === commonDir) break;
    const outer = locateProject({ ...host, cwd: dirname(root) });
    const isPartOfOuter = owner === inner && !hasMemory(inner) && isSubmodule(root);
    if (isPartOfOuter || journalBytes(outer, notesJournalOf(key)) + rollingBytes(outer, key) > 0) owner = outer;
    inner = outer;
  }
  return owner === opened ? opened : { ...openProject(owner.host), host };
}
