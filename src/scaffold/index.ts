export { importIntoScaffold } from './import.ts';
export {
  checkPages,
  HEARTBEAT,
  hasPage,
  livingPages,
  MODES,
  modeOf,
  POINTER_PAGE,
  ROUTER,
  requireScaffold,
  shownPage,
  stockPages,
  today,
  unfilledPages,
} from './pages.ts';
export { addPattern } from './pattern.ts';
export { agentsWithPointer, POINTER_BLOCK, planPointerRefresh, pointerBlock } from './pointer.ts';
export { renderScan } from './scan/facts.ts';
export { scanProject } from './scan/scan.ts';
export { agentsToIntegrate, agentsToSetUp, detectAgents } from './setup/agents.ts';
export { fillPrompt, fillWithAgent } from './setup/fill.ts';
export { type Conversations, checkBriefly, searchableConversations } from './setup/findings.ts';
export { applyOffer, availableParts, type Offer, type Part, planOffer } from './setup/offer.ts';
export { applySetup, planSetup, type SetupOptions, undoSetup } from './setup/setup.ts';
export { planWorkflowRemoval, WORKFLOW, workflowReadiness } from './setup/workflow.ts';
