import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { asDate, asObject, asString } from '../reading/json.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { projectWorkspaces } from '../reading/workspaces.ts';
import { promptOf, replayOutline, standingRequests } from './change-log.ts';
import { userFolders } from './store.ts';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const workspaces = await Promise.all(userFolders(host).map((folder) => projectWorkspaces(host, folder, folders)));
  return workspaces.flat().flatMap(({ storage, cwd }) =>
    chatFiles(join(storage, 'chatSessions'))
      .filter((path) => !folders.skips?.(path))
      .flatMap((path) => skipIfUnreadable(host, path, () => describe(path, cwd)) ?? []),
  );
}

/** A chat that moved to the log format can leave its snapshot behind. */
function chatFiles(folder: string): string[] {
  const names = new Set(listFolder(folder).map(({ name }) => name));
  return [...names]
    .filter((name) => name.endsWith('.jsonl') || (name.endsWith('.json') && !names.has(`${name}l`)))
    .map((name) => join(folder, name));
}

function describe(path: string, cwd: string): Conversation | undefined {
  const chat = replayOutline(path);
  const requests = standingRequests(chat);
  const prompt = requests.map(promptOf).find(Boolean);
  if (!prompt) return undefined;
  const title = asString(chat.customTitle) || prompt;
  const { modelState, timestamp } = asObject(requests.at(-1));
  const updatedAt = asDate(asObject(modelState).completedAt ?? timestamp) ?? statSync(path).mtime;
  return { agent: 'vscode', id: parse(path).name, title, cwd, updatedAt, path };
}
