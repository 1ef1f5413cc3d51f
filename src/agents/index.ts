export type { Agent, Allowance, Auth, LaunchRequest, ProjectFolders } from './agent.ts';
export type {
  CommandEvent,
  Conversation,
  ConversationEvent,
  EditEvent,
  EndedBy,
  Ending,
  Todo,
  UserEvent,
} from './conversation.ts';
export { branchNamed } from './conversation.ts';
export { type FailureReason, failureReason } from './failures.ts';
export {
  type Guards,
  type HookFormat,
  namesOfTools,
  type OwnSetting,
  type SubagentFolder,
  type SubagentLimits,
  TOOLS,
  type Tool,
  toolsNamed,
} from './guards.ts';
export type { Headless, HeadlessEvent, HeadlessResult, HeadlessRun } from './headless.ts';
export { type HookEvent, MAX_CONTEXT_BYTES, readHookEvent } from './hook-event.ts';
export type { HookKind, HookReply, WantedHook } from './hooks.ts';
export { instructionPlaces } from './instructions/files.ts';
export { diskReader, loadedFiles } from './instructions/loaded.ts';
export {
  agentsReceiving,
  type InstructionBlock,
  instructionFileFor,
  planInstructionRemoval,
  planInstructions,
  withInstructionBlock,
} from './instructions/place.ts';
export {
  type Activation,
  type AgentLayout,
  type CommandFolder,
  commandEntry,
  type Folder,
  type Header,
  type McpDialect,
  type McpFile,
  type RuleFolder,
} from './layout.ts';
export type { ImportedConversation, NativeConversation, NativeMessage } from './native.ts';
export { type AgentNote, listAgentNotes, markdownUnder } from './notes.ts';
export {
  DECISIONS,
  type Decision,
  type Entry,
  includes,
  isStricter,
  type NamedPermission,
  overlaps,
  type Permission,
  type PermissionFile,
  type Spelling,
  type StatedPermission,
} from './permissions/permission.ts';
export { withoutFlags } from './reading/flags.ts';
export { type Position, positionAt, readGrowth, readOn } from './reading/growth.ts';
export { asObject, asString, type Json, lookUp, parseObject, stringOf } from './reading/json.ts';
export { parseSettings } from './reading/jsonc.ts';
export { readLines } from './reading/lines.ts';
export { changedAt } from './reading/newest.ts';
export { MIXAI_REQUEST_TAG } from './reading/turns.ts';
export {
  CHECKSUM_LINE,
  callsOnlyMixai,
  type HookFile,
  hookCommand,
  PLUGIN_HEADER,
  type Plugin,
  pluginCode,
} from './registration.ts';
export { AGENTS, agentOfClient, findAgent, requireAgent } from './registry.ts';
export {
  type AgentProcesses,
  FREEDOMS,
  NOTE_REQUEST_FILE,
  type Permissions,
  RELAY_VARIABLE,
  RESUME_FILE,
  type Relay,
  type RelayLaunch,
  takeNoteRequest,
  type UsageWindow,
} from './relay.ts';
export { mayHaveRun } from './traces.ts';
export type { UsageRecord } from './usage.ts';
