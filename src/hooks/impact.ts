import { recordLine } from '../handoff/index.ts';
import { inlineCode } from '../markdown/index.ts';
import { findImpact } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { linesWithin, renderTemplate, stripControls, unique } from '../util/index.ts';

const MAX_RECORDS = 5;

/** The memory that relates to files which an agent has just begun to change. Usually there is none. */
export async function impactOfEdits(project: Project, paths: string[]): Promise<string | undefined> {
  const atRoot = { ...project, host: { ...project.host, cwd: project.root } };
  const impacts = await Promise.all(
    paths.map((target) => findImpact(atRoot, { target, limit: MAX_RECORDS, isQuick: true })),
  );
  const cited = impacts.filter(({ hits }) => hits.length > 0);
  const lines = unique(
    cited.flatMap(({ hits }) =>
      hits.map((hit) => recordLine({ ...hit, id: hit.type === 'page' ? hit.path : hit.id, body: hit.preview })),
    ),
  );
  const fitting = linesWithin(lines, project.settings.hooks.recallMaxChars);
  if (fitting.length === 0) return undefined;
  const isCut = fitting.length < lines.length || cited.some(({ omitted }) => omitted > 0);
  const records = [...fitting, ...(isCut ? ['More: `mixai impact PATH`'] : [])].join('\n');
  const files = cited.map(({ target }) => inlineCode(target)).join(', ');
  return scrub(project, stripControls(renderTemplate('hook-impact.md', { files, records }).trim()));
}
