import type { HookEvent } from '../agents/index.ts';
import { listedPath, type Project, projectPath, readJournal, rewriteJournal } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { errorMessage } from '../util/index.ts';

const JOURNAL = 'hooks/problems.jsonl';
const KEPT_PROBLEMS = 50;

export interface HookProblem {
  date: string;
  agent: string;
  event: string;
  problem: string;
}

/** The latest hook problems, oldest first, and the file that has them. */
export function hookProblems(project: Project): { path: string; problems: HookProblem[] } {
  const problems = readJournal(project, JOURNAL).map(({ date, agent, event, problem }) => ({
    date: String(date),
    agent: String(agent),
    event: String(event),
    problem: String(problem),
  }));
  return { path: projectPath(project, listedPath(project, `local/${JOURNAL}`)), problems };
}

/** Agents hide what a successful hook prints, so its problems are also logged where a person can find them. */
export function logHookProblem(project: Project, { agent, hook }: HookEvent, error: unknown): void {
  const problem = scrub(project, errorMessage(error));
  project.host.warn(problem);
  const entry: HookProblem = { date: project.host.now().toISOString(), agent: agent.id, event: hook.name, problem };
  rewriteJournal(project, JOURNAL, [...readJournal(project, JOURNAL), entry].slice(-KEPT_PROBLEMS));
}
