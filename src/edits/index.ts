export { addedLines } from './added-lines.ts';
export { type Generator, generatorOf, refuseIfGenerated } from './generated.ts';
export {
  type Markers,
  markdownMarkers,
  moveAddedLinesOut,
  readMarkedBlock,
  withMarkedBlock,
  withoutBlocks,
  withoutMarkedBlock,
} from './marked-block.ts';
export {
  afterPlan,
  applyPlan,
  type Change,
  describePlan,
  diffPlan,
  editablePath,
  type FileEdit,
  joinPlans,
  modeOf,
  type Plan,
  planBytes,
  plannedEdit,
  planText,
  sameBytes,
  shownPath,
} from './plan.ts';
export { changeSetting, getSetting, isSettingKey, listSettings, planTeamSettingsFile } from './settings.ts';
export { jsonSchemaOf, MACHINE_FILE, planSchemaFiles, TEAM_FILE } from './settings-schema.ts';
export { resolveInProject, textLinkOn } from './text-links.ts';
export { applyUndoablePlan, undoLastPlan, undoUnfinishedPlan } from './undo.ts';
