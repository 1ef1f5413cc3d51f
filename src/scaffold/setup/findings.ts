// What setup ends with: facts about this project, which show what mixai can now do in it.
import { execFile } from 'node:child_process';
import { type Checker, checkDrift, type DriftReport, workingTree } from '../../drift/index.ts';
import { listSessions } from '../../handoff/index.ts';
import type { Project } from '../../project/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { MEBIBYTE, unlessFailed } from '../../util/index.ts';

const FEW_FILES = 200;
const CHECK_MS = 8000;

export interface Conversations {
  total: number;
  latest: { agent: string; title: string; updatedAt: string };
}

/** The past conversations that a search reads. They are only counted here, and indexed by the first search. */
export async function searchableConversations(project: Project): Promise<Conversations | undefined> {
  if (!readMachineSettings(project).keep.history) return undefined;
  const { sessions, total } = await listSessions(project, { limit: 1 });
  return sessions.map(({ agent, title, updatedAt }) => ({ total, latest: { agent, title, updatedAt } }))[0];
}

/** The project's drift, unless that takes long. A check cannot be cut short, so a large one gets its own process. */
export async function checkBriefly(
  project: Project,
  checkers: Checker[],
  [node, script]: [string, string],
): Promise<DriftReport | undefined> {
  if ((await workingTree(project)).files.length <= FEW_FILES) return checkDrift(project, checkers);
  const { cwd, env } = project.host;
  const options = { cwd, env, timeout: CHECK_MS, maxBuffer: 64 * MEBIBYTE, windowsHide: true };
  return new Promise((resolve) => {
    execFile(node, [script, 'check', '--json'], options, (_, stdout) =>
      resolve(unlessFailed(() => JSON.parse(stdout))),
    );
  });
}
