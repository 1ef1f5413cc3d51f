import { resolve } from 'node:path';
import { findAgent } from '../agents/index.ts';
import { ROLLING_FOLDER, readRollingFile } from '../handoff/index.ts';
import { inlineCode } from '../markdown/index.ts';
import { listJournals, Merges, type Project, projectPath, realPathOrSame, workplaceOf } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { renderTemplate, stripControls } from '../util/index.ts';
import { ConversationNotes } from './notes.ts';

/** Not every agent says when a conversation ends, so one that has been silent for this long counts as over. */
const LIVE_MS = 60 * 60_000;

/** Says, once for each file, that a live conversation in another worktree has changed it too. */
export function noticeOfOtherWorktrees(
  project: Project,
  edited: string[],
  notes: ConversationNotes,
): string | undefined {
  const untold = edited.filter((path) => !notes.given.has(`worktree ${path}`));
  const since = project.host.now().getTime() - LIVE_MS;
  const journals = untold.length > 0 ? listJournals(project, ROLLING_FOLDER) : [];
  const found = journals
    .filter(({ changedAt }) => changedAt > since)
    .flatMap(({ name }) => {
      const { agent, session, cwd, branch, steps } = readRollingFile(project, name);
      const there = workplaceOf(project, cwd);
      if (there === project) return [];
      const edits = steps.flatMap((step) => {
        const path = step.kind === 'edit' && !step.error && projectPath(there, realPathOrSame(resolve(cwd, step.path)));
        return path && untold.includes(path) ? { path, at: step.at } : [];
      });
      if (edits.length === 0 || new ConversationNotes(project, { agent, session }).hasEnded) return [];
      const paths = untold.filter((path) => edits.some((edit) => edit.path === path));
      const work = { branch, date: new Date(edits.at(-1)?.at ?? project.host.now()), changedFiles: () => paths };
      if (new Merges(there).isMerged(work)) return [];
      const notice = renderTemplate('hook-worktree.md', {
        agent: findAgent(agent)?.name ?? 'Another agent',
        files: paths.map(inlineCode).join(', '),
        place: `${inlineCode(projectPath(project, there.root))}${branch ? `, on the branch ${inlineCode(branch)}` : ''}`,
      });
      return { paths, notice: notice.trim() };
    });
  if (found.length === 0) return undefined;
  notes.add({ told: found.flatMap(({ paths }) => paths.map((path) => `worktree ${path}`)) });
  return scrub(project, stripControls([...new Set(found.map(({ notice }) => notice))].join('\n')));
}
