import { recordLine } from '../handoff/index.ts';
import { checkRecords, type MemoryRecord } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { linesWithin, renderTemplate, stripControls } from '../util/index.ts';

/** The records as a model is given them, checked against the code. Most prompts recall none, and never load this. */
export async function describeRecalled(
  project: Project,
  unseen: MemoryRecord[],
): Promise<{ text: string; ids: string[] }> {
  const lines = (await checkRecords(project, unseen)).map((record) =>
    scrub(project, stripControls(recordLine(record))),
  );
  const fitting = linesWithin(lines, project.settings.hooks.recallMaxChars);
  const records = fitting.join('\n');
  const ids = unseen.slice(0, fitting.length).map(({ id }) => id);
  return { text: records && renderTemplate('hook-recall.md', { records }).trim(), ids };
}
