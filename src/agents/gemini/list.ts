import { statSync } from 'node:fs';
import { parse } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { asDate, asString } from '../reading/json.ts';
import { chatsIn, describeEach } from '../reading/listing.ts';
import { lastMessageTime } from '../reading/newest.ts';
import { plainMessage } from '../reading/plain.ts';
import { rawRecords } from './log.ts';
import { chatFolders } from './store.ts';
import { eventOfUserMessage } from './user-messages.ts';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const found = chatFolders(host, folders.roots).flatMap(({ folder, cwd = folders.wants && folders.roots[0] }) =>
    cwd && folders.contains(cwd) ? describeEach(host, folders, chatsIn(folder), (path) => describe(path, cwd)) : [],
  );
  // Moving a store to the newer folder names copies its chats.
  found.sort((a, b) => a.updatedAt.getTime() - b.updatedAt.getTime());
  return [...new Map(found.map((conversation) => [conversation.id, conversation])).values()];
}

/** Reads only as far as the first thing that the user asked for. */
function describe(path: string, cwd: string): Conversation | undefined {
  let id: string | undefined;
  let lastUpdated: string | undefined;
  let isReadable = false;
  for (const record of rawRecords(path)) {
    if (record.kind === 'subagent') return undefined;
    isReadable = true;
    id ??= asString(record.sessionId);
    lastUpdated ??= asString(record.lastUpdated);
    const isUsers = record.type === 'user' || plainMessage(record)?.kind === 'user';
    const event = isUsers ? eventOfUserMessage(record) : undefined;
    if (event?.kind !== 'user' && event?.kind !== 'summary') continue;
    // The file's time would mislead, because a later start adds a summary to an older chat.
    const documentTime = path.endsWith('.json') ? Date.parse(lastUpdated ?? '') : undefined;
    const updatedAt =
      asDate(documentTime) ?? lastMessageTime(path, ({ type, timestamp }) => type !== 'info' && timestamp);
    return { agent: 'gemini', id: id ?? parse(path).name, title: event.text, cwd, updatedAt, path };
  }
  if (!isReadable && statSync(path).size > 0) throw new Error('it is damaged: no line is a JSON record');
  return undefined;
}
