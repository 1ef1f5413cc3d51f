import { checkRecords, HANDOFF_SECTIONS, recallForWork, type StoredHandoff } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { linesWithin } from '../util/index.ts';
import { recordLine } from './record-line.ts';

const MAX_RECORDS = { constraints: 25, relevant: 8 };
const MAX_CHARS = 5000;
const INTRO = 'What the team has recorded. The constraints bind this work too. More: `mixai search WORDS`.';

/**
 * The handoff as an agent is started on it: with the project's constraints and the records that bear on the work.
 * They are not stored in it, since they change while it does not.
 */
export async function withMemory(project: Project, handoff: StoredHandoff, subject: string): Promise<StoredHandoff> {
  const found = await checkRecords(project, await recallForWork(project, subject, MAX_RECORDS));
  const missing = found.map(recordLine).filter((line) => !handoff.body.includes(line));
  const lines = linesWithin(missing, MAX_CHARS);
  if (lines.length === 0) return handoff;
  const section = scrub(project, `## ${HANDOFF_SECTIONS.memory}\n\n${INTRO}\n\n${lines.join('\n')}`);
  return { ...handoff, body: `${handoff.body.trimEnd()}\n\n${section}\n` };
}
