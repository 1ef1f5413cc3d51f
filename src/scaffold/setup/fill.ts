import { applyPlan } from '../../edits/index.ts';
import { inlineCode } from '../../markdown/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { type RunRequest, type RunResult, runWithAgent } from '../../run/index.ts';
import { plural, renderTemplate } from '../../util/index.ts';
import { modeOf, POINTER_PAGE, shownPage, unfilledPages } from '../pages.ts';
import { planPointerRefresh } from '../pointer.ts';
import { scanProject } from '../scan/scan.ts';

const MAX_FILES_TO_READ = 6;

async function whereToStart(project: Project): Promise<string> {
  const { documents, entryPoints } = await scanProject(project);
  const programsFirst = entryPoints.toSorted((a, b) => b.type.localeCompare(a.type));
  const files = [...documents, ...programsFirst.map(({ path }) => path)].slice(0, MAX_FILES_TO_READ);
  const first = files.length > 0 ? `Start from ${files.map(inlineCode).join(', ')}. Then read` : 'Read';
  return `${first} a few central source files and one test. Do not read everything.`;
}

/** The prompt that asks an agent to fill in what is still missing. Undefined when nothing is missing. */
export async function fillPrompt(project: Project): Promise<string | undefined> {
  const unfilled = unfilledPages(project);
  if (unfilled.length === 0) return undefined;
  const mode = modeOf(project);
  return renderTemplate(`prompts/fill-${mode}.md`, {
    reading: mode === 'code-repo' ? await whereToStart(project) : '',
    gaps: unfilled.map(({ path, gaps }) => `- ${inlineCode(path)}: ${plural(gaps, 'comment')}`).join('\n'),
    anchor: inlineCode(shownPage(project, POINTER_PAGE)),
    store: inlineCode(`${projectPath(project, project.store)}/`),
  }).trim();
}

export async function fillWithAgent(
  project: Project,
  request: Pick<RunRequest, 'prompt' | 'provider' | 'onProgress'>,
): Promise<RunResult> {
  const result = await runWithAgent(project, { ...request, write: true, purpose: 'setup' });
  applyPlan(project, planPointerRefresh(project));
  return result;
}
