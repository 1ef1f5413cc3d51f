export { importIntoScaffold } from './import.ts';
export {
  ANCHOR,
  checkPages,
  HEARTBEAT,
  hasPage,
  livingPages,
  MODES,
  modeOf,
  ROUTER,
  requireScaffold,
  shownPage,
  stockPages,
  today,
  unfilledPages,
} from './pages.ts';
export { addPattern } from './pattern.ts';
export { ANCHOR_BLOCK, agentsWithAnchor, anchorBlock, planAnchorRefresh } from './pointer.ts';
export { renderScan } from './scan/facts.ts';
export { scanProject } from './scan/scan.ts';
export { agentsToIntegrate, detectAgents } from './setup/agents.ts';
export { fillPrompt, fillWithAgent } from './setup/fill.ts';
export { applySetup, planSetup, undoSetup } from './setup/setup.ts';
export { planWorkflowRemoval } from './setup/workflow.ts';
