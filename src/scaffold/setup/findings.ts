// What setup ends with: facts about this project, which show what mixai can now do in it.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { instructionPlaces } from '../../agents/index.ts';
import type { DriftReport } from '../../drift/index.ts';
import { listSessions } from '../../handoff/index.ts';
import type { Project } from '../../project/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { MEBIBYTE, unlessFailed } from '../../util/index.ts';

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

/** True when agents are told anything in this project. Ask before setup has written its own files. */
export async function hasInstructions({ root }: Project): Promise<boolean> {
  const { files, ruleFolders, skillFolders } = await instructionPlaces();
  return [...files, ...ruleFolders, ...skillFolders].some((path) => existsSync(join(root, path)));
}

/** The result of `mixai check`, unless it takes long. It gets its own process, since a check cannot be cut short. */
export function checkBriefly({ host }: Project, [node, script]: [string, string]): Promise<DriftReport | undefined> {
  const options = { cwd: host.cwd, env: host.env, timeout: CHECK_MS, maxBuffer: 64 * MEBIBYTE, windowsHide: true };
  return new Promise((resolve) => {
    execFile(node, [script, 'check', '--json'], options, (_, stdout) =>
      resolve(unlessFailed(() => JSON.parse(stdout))),
    );
  });
}
