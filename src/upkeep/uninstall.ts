import { existsSync } from 'node:fs';
import { AGENTS, planInstructionRemoval, withInstructionBlock } from '../agents/index.ts';
import { type Change, describePlan, type Plan, shownPath } from '../edits/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { planWorkflowRemoval, pointerBlock } from '../scaffold/index.ts';
import { decodeText, encodeAsSaved, UserError } from '../util/index.ts';
import { applyIntegration, type Integration, type IntegrationOptions, planIntegration } from '../workspace/index.ts';
import { editedWatchProblem, isWatching, uninstallWatch } from './watch/hook.ts';
import { locateHook } from './watch/location.ts';

export interface Uninstall extends Integration {
  /** The git hook that holds the check. It is no part of `edits`, which cannot reach into `.git`. */
  hook?: Change;
  /** The store, if there is one. */
  kept?: string;
}

/** An instruction file may lose both its blocks, so the pointer is taken from what the first edit leaves. */
function withPointerRemoved(project: Project, edits: Plan): Plan {
  const block = pointerBlock(project, '');
  const untouched = planInstructionRemoval(project, block)
    .filter(({ path }) => !edits.some((edit) => edit.path === path))
    .map((edit) => ({ ...edit, after: edit.before }));
  return [...edits, ...untouched].map((edit) => {
    if (!edit.after || edit.hidden) return edit;
    const [name, saved] = [shownPath(project, edit.path), decodeText(edit.after)];
    const text = withInstructionBlock(project, name, saved, block, undefined);
    return text === saved ? edit : { ...edit, after: text ? encodeAsSaved(name, edit.after, text) : undefined };
  });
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
  const workflow = planWorkflowRemoval(project);
  const hook = watchedHook(project, options.global !== undefined);
  const hookProblem = hook && editedWatchProblem(project);
  return {
    ...integration,
    warnings: [...integration.warnings, ...workflow.warnings],
    problems: [...integration.problems, ...(hookProblem ? [hookProblem.message] : [])],
    edits: [...withPointerRemoved(project, integration.edits), ...workflow.edits],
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
