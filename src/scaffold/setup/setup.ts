import type { Agent } from '../../agents/index.ts';
import {
  applyUndoablePlan,
  type Change,
  describePlan,
  type Plan,
  planSchemaFiles,
  planTeamSettingsFile,
  planText,
  undoLastPlan,
} from '../../edits/index.ts';
import { gitList } from '../../git/index.ts';
import {
  isProjectFolder,
  type Project,
  projectPath,
  readStoreFile,
  storePath,
  warnIfStoreHidden,
} from '../../project/index.ts';
import { isInside, renderTemplate, UserError } from '../../util/index.ts';
import { hasPage, type Mode, modeOf, POINTER_PAGE, ROUTER, stockPages } from '../pages.ts';
import { planPointer, pointerBlock } from '../pointer.ts';
import { renderPages } from './render-pages.ts';
import { planWorkflow } from './workflow.ts';

const HISTORY = 'setup';
const IGNORE_ALL = '# This memory is private: nothing here goes to git.\n*\n';

export interface SetupOptions {
  agents: Agent[];
  /** The default is the mode of the existing scaffold. */
  mode?: Mode;
  private?: boolean;
  /** Also write the GitHub Actions workflow. `install` is the package from which it gets mixai. */
  ci?: { install?: string };
}

export interface SetupPlan {
  mode: Mode;
  /** True when there was no router before. */
  isNew: boolean;
  edits: Plan;
}

function planIgnoreFile(project: Project, isPrivate: boolean): Plan {
  return planText(project, storePath(project, '.gitignore'), (saved) => {
    const text = saved ?? renderTemplate('gitignore');
    return isPrivate && !/^\*\r?$/m.test(text) ? `${text.trimEnd()}\n\n${IGNORE_ALL}` : text;
  });
}

function refuseUnfitPlace(project: Project, mode: Mode, isPrivate: boolean): void {
  if (mode === 'code-repo' && !project.repository && !isProjectFolder(project))
    throw new UserError(
      `${project.root} is a home or system folder, not a project.`,
      "Run it in the project's folder.",
    );
  const store = projectPath(project, project.store);
  if (isPrivate && isInside(project.root, project.store) && gitList(project, ['ls-files', '-z', '--', store])?.length) {
    throw new UserError(
      `Git already tracks files in ${store}/, so ignoring it would not make it private.`,
      `Run "git rm -r --cached ${store}" first, or leave out --private.`,
    );
  }
}

/** Everything that setup would write. A page that has any text is never part of it. */
export async function planSetup(project: Project, options: SetupOptions): Promise<SetupPlan> {
  const { agents, mode = modeOf(project), private: isPrivate = false } = options;
  refuseUnfitPlace(project, mode, isPrivate);
  const missing = stockPages(mode).filter((page) => !hasPage(project, page));
  const pages = await renderPages(project, mode, missing);
  const block = pointerBlock(project, pages.get(POINTER_PAGE) ?? readStoreFile(project, POINTER_PAGE) ?? '', isPrivate);
  const edits = [
    ...planIgnoreFile(project, isPrivate),
    ...planTeamSettingsFile(project),
    ...[...pages].flatMap(([page, text]) => planText(project, storePath(project, page), () => text)),
    ...planPointer(project, block, agents),
    ...(options.ci ? await planWorkflow(project, options.ci.install) : []),
  ];
  // A fresh clone lacks the schemas, but that alone is no reason for setup to ask or write anything.
  if (edits.length > 0) edits.push(...planSchemaFiles(project));
  return { mode, isNew: missing.includes(ROUTER), edits };
}

/** Writes all of the plan or none of it. */
export function applySetup(project: Project, { edits, isNew }: SetupPlan): void {
  applyUndoablePlan(project, HISTORY, edits);
  if (isNew) warnIfStoreHidden(project);
}

export function undoSetup(project: Project): { changes: Change[] } {
  const wayOut = 'To take mixai out of the project whatever has changed since, run "mixai uninstall".';
  try {
    const plan = undoLastPlan(project, HISTORY);
    if (plan) return { changes: describePlan(project, plan) };
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.problem, `${error.nextStep} ${wayOut}`) : error;
  }
  throw new UserError('No setup was run on this machine, or it is undone already.', wayOut);
}
