import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type HookEvent, MAX_CONTEXT_BYTES } from '../agents/index.ts';
import { appendEntries, composeBrief } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { renderTemplate } from '../util/index.ts';

async function openTaskLine(project: Project): Promise<string | undefined> {
  if (![project.store, project.privateFolder].some((folder) => existsSync(join(folder, 'tasks')))) return undefined;
  return (await import('./open-task.ts')).describeOpenTask(project);
}

/** The brief as a hook gives it: framed, and within the agent's size limit. */
export async function briefFor(project: Project, event: HookEvent, hasOwnWork: boolean): Promise<string> {
  const key = { agent: event.agent.id, session: event.session };
  const framed = (brief: string): string => renderTemplate('hook-brief.md', { brief }).trim();
  const { text, ongoing } = await composeBrief(project, {
    maxBytes: MAX_CONTEXT_BYTES - Buffer.byteLength(framed('')) - 2,
    own: hasOwnWork ? key : undefined,
    withTranscripts: false,
    lastLine: await openTaskLine(project),
  });
  // If the user then says only "continue", they mean this work.
  if (ongoing && ongoing.session !== key.session)
    appendEntries(project, key, [{ inherited: ongoing.body, inheritedFrom: ongoing.sources }]);
  return framed(text);
}
