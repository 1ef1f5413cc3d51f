import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { asDate, asObject, asString } from '../reading/json.ts';
import { chatsIn, describeEach } from '../reading/listing.ts';
import { projectWorkspaces, type Workspace } from '../reading/workspaces.ts';
import { currentRequests, promptOf, replayOutline } from './change-log.ts';
import { listRemote } from './remote.ts';
import { userFolders, windowsUserFolders } from './store.ts';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const workspacesIn = async (parents: string[]): Promise<Workspace[]> =>
    (await Promise.all(parents.map((parent) => projectWorkspaces(host, parent, folders)))).flat();
  // Windows also has windows on other distributions and hosts, where the same path is another folder.
  const here = `vscode-remote://wsl+${host.env.WSL_DISTRO_NAME}/`.toLowerCase();
  const isHere = ({ uri }: Workspace): boolean => uri.replace(/%2B/i, '+').toLowerCase().startsWith(here);
  const workspaces = [
    ...(await workspacesIn(userFolders(host))),
    ...(await workspacesIn(windowsUserFolders(host))).filter(isHere),
  ];
  const stores = workspaces.map(({ storage, cwd }) => ({ paths: chatsIn(join(storage, 'chatSessions')), cwd }));
  const chats = stores.flatMap(({ paths, cwd }) => describeEach(host, folders, paths, (path) => describe(path, cwd)));
  // The client's chat says more than the remote side's transcript, and knows what was undone.
  const ids = new Set(stores.flatMap(({ paths }) => paths.map((path) => parse(path).name)));
  return [...chats, ...listRemote(host, folders).filter(({ id }) => !ids.has(id))];
}

function describe(path: string, cwd: string): Conversation | undefined {
  const chat = replayOutline(path);
  const requests = currentRequests(chat);
  const prompt = requests.map(promptOf).find(Boolean);
  if (!prompt) return undefined;
  const title = asString(chat.customTitle) || prompt;
  const { modelState, timestamp } = asObject(requests.at(-1));
  const updatedAt = asDate(asObject(modelState).completedAt ?? timestamp) ?? statSync(path).mtime;
  return { agent: 'vscode', id: parse(path).name, title, cwd, updatedAt, path };
}
