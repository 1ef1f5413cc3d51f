import { existsSync } from 'node:fs';
import { AGENTS, planInstructionRemoval } from '../agents/index.ts';
import { afterPlan, type Change, describePlan, joinPlans } from '../edits/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { planWorkflowRemoval, pointerBlock } from '../scaffold/index.ts';
import { UserError } from '../util/index.ts';
import { applyIntegration, type Integration, type IntegrationOptions, planIntegration } from '../workspace/index.ts';
import { editedWatchProblem, isWatching, uninstallWatch } from './watch/hook.ts';
import { locateHook } from './watch/location.ts';

export interface Uninstall extends Integration {
  /** The git hook that holds the check. It is no part of `edits`, which cannot reach into `.git`. */
  hook?: Change;
  /** The store, if there is one. */
  kept?: string;
}

function watchedHook(project: Project, isGlobal: boolean): Change | undefined {
  try {
    const { path, place } = locateHook(project);
    const isOurs = (place !== 'global' || isGlobal) && isWatching(project);
    return isOurs ? { path: projectPath(project, path), action: 'update' } : undefined;
  } catch (error) {
    // Where git runs no hook, none was installed.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** All that mixai has put outside its store. The store is the user's writing, and stays. */
export async function planUninstall(
  project: Project,
  options: Pick<IntegrationOptions, 'global' | 'toApply'>,
): Promise<Uninstall> {
  const integration = await planIntegration(project, { ...options, agents: AGENTS, remove: true });
  const pointer = planInstructionRemoval(afterPlan(project, integration.edits), pointerBlock(project, ''));
  const workflow = planWorkflowRemoval(project);
  const hook = watchedHook(project, options.global !== undefined);
  const hookProblem = hook && editedWatchProblem(project);
  return {
    ...integration,
    warnings: [...integration.warnings, ...workflow.warnings],
    problems: [...integration.problems, ...(hookProblem ? [hookProblem.message] : [])],
    edits: [...joinPlans(integration.edits, pointer), ...workflow.edits],
    hook: hookProblem ? undefined : hook,
    kept: existsSync(project.store) ? projectPath(project, project.store) : undefined,
  };
}

export function describeUninstall(project: Project, { edits, hook }: Uninstall): Change[] {
  return [...describePlan(project, edits), ...(hook ? [hook] : [])];
}

/** Returns what changed. */
export function applyUninstall(project: Project, uninstall: Uninstall): Change[] {
  applyIntegration(project, uninstall);
  return [...describePlan(project, uninstall.edits), ...(uninstall.hook ? uninstallWatch(project).changes : [])];
}
