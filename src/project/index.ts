export { type ProjectFolders, projectFolders, realPathOrSame, workplaceOf } from './folders.ts';
export { journalCache, openHistory } from './history.ts';
export { writeIgnoredCopy } from './ignored-copy.ts';
export { appendJournal, journalBytes, listJournals, readJournal, removeJournal, rewriteJournal } from './journal.ts';
export { knownRoots, rememberRoot } from './known.ts';
export { withLock } from './lock.ts';
export { Merges, noteBranch } from './merges.ts';
export { locateProject, normalizeRemote, openProject } from './open.ts';
export {
  branchOfFile,
  isPersonal,
  type OtherWorktree,
  otherWorktrees,
  PERSONAL,
  personalFolder,
  worktreeFolderOf,
} from './outside.ts';
export { COPIES, isPrivatePath, startCaches, storeFileOf, worktreeName } from './private-state.ts';
export {
  isProjectFolder,
  type Project,
  projectPath,
  STORE_FOLDER,
} from './project.ts';
export {
  createStoreFile,
  ensureStore,
  hasMemory,
  inStoreFolder,
  isStoreCommitted,
  listedPath,
  listStoreFolder,
  localPath,
  readLocalFile,
  readStoreFile,
  resolveInProject,
  storePath,
  unlinkedLocalPath,
  warnIfStoreHidden,
  worktreeCopiesFolder,
  writeLocalFile,
  writeStoreFile,
} from './store.ts';
export { StoreFileWriter } from './store-writer.ts';
