export { addedLines } from './added-lines.ts';
export { BranchHistory } from './branches.ts';
export { dig, groupBy, isObject, lazy, memoize, only, rememberRecent, unique } from './collections.ts';
export { asUserError, errorCode, errorMessage, isMissing, UserError } from './errors.ts';
export { findExecutable } from './executables.ts';
export {
  createFile,
  linkOrCopy,
  listFolder,
  makeFolder,
  OWNER_ONLY,
  readBytes,
  readText,
  replaceFile,
  temporaryPathBeside,
} from './files.ts';
export { type GitPlace, git, gitIgnored, gitList, requireSupportedGit, runGit, runGitAsync } from './git.ts';
export { shortHash } from './hash.ts';
export { type Host, processHost, stateFolder } from './host.ts';
export { writeIgnoredCopy } from './ignored-copy.ts';
export { appendJournal, journalBytes, listJournals, readJournal, removeJournal, rewriteJournal } from './journal.ts';
export { DAY_MS, hasTooManyWildcards, MAX_INPUT_MEBIBYTES, MEBIBYTE, nestingProblem } from './limits.ts';
export { withLock } from './lock.ts';
export {
  type Markers,
  markdownMarkers,
  moveAddedLinesOut,
  readMarkedBlock,
  withMarkedBlock,
  withoutMarkedBlock,
} from './marked-block.ts';
export {
  ancestors,
  confine,
  expandHome,
  isFolder,
  isInside,
  isSymbolicLink,
  realPath,
  relativePath,
  resolveInside,
  toPosix,
} from './paths.ts';
export {
  applyPlan,
  type Change,
  describePlan,
  diffPlan,
  editablePath,
  type FileEdit,
  modeOf,
  type Plan,
  planBytes,
  planText,
  sameBytes,
  shownPath,
} from './plan.ts';
export { COPIES, isLocal, isPrivatePath, startCaches, storeFileOf, worktreeName } from './private-state.ts';
export {
  isProjectFolder,
  locateProject,
  normalizeRemote,
  openProject,
  type Project,
  projectPath,
  STORE_FOLDER,
} from './project.ts';
export { currentBranch, findRepository, headCommit, type Repository, worktreeRoots } from './repository.ts';
export { findCertainSecrets, isCertain, prepareToSave, savedForm } from './secrets/certain.ts';
export { withoutPrivate, withoutPrivateDeep } from './secrets/private-text.ts';
export { findSecrets, redact } from './secrets/redact.ts';
export { scrub, scrubDeep, scrubForPosting } from './secrets/scrub.ts';
export { looksLikeCredential, type MaskedText, type MaskedValue, maskForSharing } from './secrets/sharing.ts';
export { changeSetting, getSetting, isSettingKey, listSettings, planTeamSettingsFile } from './settings/edit.ts';
export type { MachineSettings } from './settings/machine.ts';
export { NewerFormatError } from './settings/read.ts';
export { mayBeTracked, readMachineSettings } from './settings/read-machine.ts';
export { jsonSchemaOf, MACHINE_FILE, planSchemaFiles, TEAM_FILE } from './settings/schema.ts';
export type { Settings } from './settings/team.ts';
export { type BuiltinSqlite, builtinSqlite, readDatabase, type SqlQuery, type SqlRow } from './sqlite.ts';
export {
  createStoreFile,
  ensureStore,
  hasMemory,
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
export { renderTemplate } from './templates.ts';
export {
  clip,
  clockTime,
  escapeRegExp,
  foldCase,
  linesWithin,
  minuteOf,
  newlineOf,
  normalizeNewlines,
  oneLine,
  plural,
  splitLists,
  stripControls,
} from './text.ts';
export { applyUndoablePlan, undoLastPlan, undoUnfinishedPlan } from './undo.ts';
export { decodeText, decodeWhole, encodeAsSaved, isUnicode, notUnicodeError } from './unicode.ts';
