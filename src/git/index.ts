export type { AnswerCache } from './answers.ts';
export { type Arrival, findArrival, findTrace } from './arrival.ts';
export { batched } from './batched.ts';
export { type BlamedLine, blame, previousChange } from './blame.ts';
export { BranchHistory, type BranchLife, type BranchWork } from './branches.ts';
export { gitRefusal, isShallow, mergeBase } from './checkout.ts';
export {
  COMMIT_FORMAT,
  type Commit,
  type FileChange,
  PLAIN_DIFF,
  parseChanges,
  parseCommit,
  RAW_DIFF,
  timeOf,
} from './commit.ts';
export type { TextChange } from './contents.ts';
export { followPath, MAX_MOVES, type PathMove } from './follow.ts';
export { changesUnder, History, type HistoryOptions } from './history.ts';
export { listCommits } from './log.ts';
export { findLosses, type Holder, type Loss } from './losses.ts';
export { readObjects } from './objects.ts';
export {
  currentBranch,
  findRepository,
  headCommit,
  isSubmodule,
  type Repository,
  worktreeRoots,
} from './repository.ts';
export { git, gitIgnored, gitList, requireSupportedGit, runGit } from './run.ts';
export { similarity } from './similarity.ts';
export { listSources, readSource, readSourceIfAny, type Source, sourcesWith, sourceText } from './sources.ts';
export { buildStamp, type FileStamps, fileStamps } from './stamps.ts';
export { findSuccessor, nearestTo } from './successor.ts';
