export { expectArrival, takeArrival } from './arrival.ts';
export { allHandoffs, listHandoffs, showHandoff } from './branches.ts';
export { type Brief, type BriefOptions, buildBrief, composeBrief } from './brief.ts';
export { createCheckpoint, type Exported } from './checkpoint.ts';
export { listConversations, listSessions, searchedPlaces, titleOf } from './conversations.ts';
export { pathForAgent } from './copies.ts';
export { copyToClipboard, isAppInstalled, openApp, openLink } from './desktop.ts';
export { parseCarriedWork } from './document/parse.ts';
export { CARRIED_TODOS } from './document/sections.ts';
export { describeEnding } from './endings.ts';
export { type ExportOptions, exportConversation } from './export.ts';
export { type Check, isStandingFailure } from './extract/check.ts';
export { checkKey, checksIn, coversCheck, mayWriteFiles } from './extract/commands.ts';
export { TouchedFiles } from './extract/files.ts';
export { causeOf } from './extract/output.ts';
export { forgottenKeys, forkTrimmer, isForgotten, keyOf, markForgotten } from './forgotten.ts';
export type { WorkSource } from './gather.ts';
export {
  KEPT_ENDING,
  KEPT_FOLDER,
  KEPT_FORMAT,
  type KeptConversation,
  type KeptHeader,
  type KeptStep,
  readKept,
} from './kept.ts';
export { SURFACES, shellLine } from './launch.ts';
export { findPastStatements } from './learn.ts';
export { describeLimit, type Limit, limitOf, rememberWindows, usedPercentOf } from './limits.ts';
export { withMemory } from './memory.ts';
export { CARRY_ON_MARK, ReplayMarks } from './native/marks.ts';
export { type OpenedSwitch, renderOpened, switchWithoutTerminal } from './open.ts';
export { previewHandoff } from './preview.ts';
export { findProgram, runBriefly, runInTerminal, startProgram } from './programs.ts';
export { findHandoffPrompt, handoffPrompts } from './prompt.ts';
export { agentsInOrder, NEARLY_SPENT_PERCENT, proposeTarget } from './propose.ts';
export { recordLine } from './record-line.ts';
export { forgetInRolling } from './rolling/forget.ts';
export {
  appendEntries,
  type ConversationKey,
  fileNameOf,
  identityEntry,
  ROLLING_FOLDER,
  type RollingCheckpoint,
  readRolling,
  readRollingFile,
  rollingBytes,
} from './rolling/journal.ts';
export { isNoise, lastTurn, stepInShort } from './rolling/steps.ts';
export { type UnfinishedWork, unfinishedWork } from './rolling/unfinished.ts';
export { advance } from './rolling/update.ts';
export { type HandoffParts, readParts, type SharedFile, sharedHandoff } from './share/files.ts';
export { type Mask, Masker, slugWithoutMasks } from './share/masker.ts';
export { type AppliedPatch, applyHandoffPatch } from './since/apply.ts';
export { describeSince, SINCE_HEADING } from './since/describe.ts';
export { commitOf } from './since/history.ts';
export { describePatchGaps } from './since/patch-gaps.ts';
export { compareWithTree } from './since/patch-state.ts';
export { findSavedPatch } from './since/saved-patch.ts';
export { type Milestone, milestoneOf, type Since, whatHappenedSince } from './since/since.ts';
export type { CarriedWork } from './state.ts';
export { type AgentStatus, agentStatuses, probeAgent, readiness } from './status.ts';
export { conversationToReturnTo, type NativeOutcome, type PreparedSwitch, prepareSwitch } from './switch.ts';
export { isUpkeepPrompt, taskPrompt, withoutTaskContext } from './task-prompt.ts';
export { clipMiddle } from './transcript.ts';
export { readGitState } from './workplace/git-state.ts';
