import { afterPlan, joinPlans } from '../../edits/index.ts';
import { lacksModel } from '../../memory/index.ts';
import { isProjectFolder, type Project } from '../../project/index.ts';
import { type Integration, planIntegration } from '../../workspace/index.ts';
import { applySetup, planSetup, type SetupOptions, type SetupPlan } from './setup.ts';
import { workflowReadiness } from './workflow.ts';

/** What setup can do besides the pages. */
export type Part = 'integrate' | 'semantic' | 'ci';

/** Everything that one run of setup would do, so that it can be shown and confirmed at once. */
export interface Offer {
  /** The pages and the workflow. */
  setup: SetupPlan;
  /** The hooks and the MCP server, planned on the files as `setup` leaves them. */
  integration?: Integration;
}

/** The parts that make sense in this project. A workflow needs a source of mixai, which only its owner may know. */
export function availableParts(project: Project, { agents }: SetupOptions): Record<Part, boolean> {
  return {
    integrate: agents.length > 0 && isProjectFolder(project),
    semantic: lacksModel(project),
    ci: workflowReadiness(project) === 'ready',
  };
}

export async function planOffer(project: Project, options: SetupOptions, integrates: boolean): Promise<Offer> {
  const setup = await planSetup(project, options);
  if (!integrates) return { setup };
  return { setup, integration: await planIntegration(afterPlan(project, setup.edits), { agents: options.agents }) };
}

/** Writes all of it or none, as one step that `setup --undo` takes back. */
export function applyOffer(project: Project, { setup, integration }: Offer): void {
  applySetup(project, { ...setup, edits: joinPlans(setup.edits, integration?.edits ?? []) });
}
