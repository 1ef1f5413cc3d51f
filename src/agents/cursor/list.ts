import { statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Host, listFolder, unique } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { tryDatabase } from '../reading/database.ts';
import { readStart } from '../reading/lines.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { cliChatPath, cliChatSteps } from './cli-chat.ts';
import { type EditorChat, editorChats } from './editor.ts';
import { logSteps, logsIn } from './log.ts';
import { foldersWithSlug, slugOf } from './slug.ts';
import type { Step } from './steps.ts';
import { cliChatFolders, editorDatabase, projectsFolders } from './store.ts';

const PATH_SEARCH_BYTES = 256 * 1024;

interface Log {
  path: string;
  /** The folders that its place under `projects/` can stand for. */
  candidates: string[];
}

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const logs = projectLogs(host, folders);
  const inEditor = await editorChats(host, folders, new Set(logs.keys()));
  const inCli = new Map(
    folders.roots.flatMap((root) =>
      cliChatFolders(host, root)
        .flatMap(listFolder)
        .map(({ name }) => [name, root] as const),
    ),
  );
  const conversations: Conversation[] = [];
  for (const id of new Set([...logs.keys(), ...inEditor.keys(), ...inCli.keys()])) {
    const [log, chat] = [logs.get(id), inEditor.get(id)];
    const cwd =
      chat?.cwd ?? inCli.get(id) ?? (log && skipIfUnreadable(host, log.path, () => folderOf(host, id, log, folders)));
    const conversation = cwd && folders.contains(cwd) && (await describe(host, id, cwd, log?.path, chat));
    if (conversation) conversations.push(conversation);
  }
  return conversations;
}

function projectLogs(host: Host, folders: ProjectFolders): Map<string, Log> {
  const logs = new Map<string, Log>();
  for (const parent of projectsFolders(host)) {
    for (const { name } of listFolder(parent)) {
      const candidates = unique(folders.roots.flatMap((root) => foldersWithSlug(root, slugOf(name))));
      const isProjects = candidates.some((folder) => folders.contains(folder));
      if (!isProjects && !folders.wants) continue;
      for (const [id, path] of logsIn(join(parent, name, 'agent-transcripts'))) {
        if (folders.wants?.(id) !== false) logs.set(id, { path, candidates: isProjects ? candidates : folders.roots });
      }
    }
  }
  return logs;
}

function folderOf(host: Host, id: string, { path, candidates }: Log, folders: ProjectFolders): string | undefined {
  if (candidates.length === 1) return candidates[0];
  const opening = readStart(path, PATH_SEARCH_BYTES);
  return (
    candidates.find((folder) => cliChatPath(host, folder, id)) ??
    candidates.find((folder) => opening.includes(JSON.stringify(folder + sep).slice(1, -1))) ??
    candidates.find((folder) => folders.roots.includes(folder))
  );
}

function firstWords(steps: Iterable<Step>): string | undefined {
  for (const step of steps) if (step.kind === 'user' || step.kind === 'summary') return step.text;
  return undefined;
}

async function describe(
  host: Host,
  id: string,
  cwd: string,
  log: string | undefined,
  chat: EditorChat | undefined,
): Promise<Conversation | undefined> {
  const cliChat = cliChatPath(host, cwd, id);
  const title =
    chat?.title ??
    (log && skipIfUnreadable(host, log, () => firstWords(logSteps(log)))) ??
    (cliChat && (await tryDatabase(host, cliChat, (query) => firstWords(cliChatSteps(query)))));
  if (!title && log && statSync(log).size > 0)
    host.warn(`Skipped ${log}: it has no prompt. It is damaged, or Cursor emptied it at a usage limit.`);
  if (!title) return undefined;
  const file = log ?? cliChat;
  const changed = Math.max(file ? statSync(file).mtimeMs : 0, chat?.updatedAt?.getTime() ?? 0);
  return {
    agent: 'cursor',
    id,
    title,
    cwd,
    updatedAt: new Date(changed),
    path: file ?? editorDatabase(host),
    isNotResumable: cliChat === undefined,
  };
}
