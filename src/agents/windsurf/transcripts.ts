import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import type { UsageRecord } from '../usage.ts';
import { listTranscripts, readTranscript, transcriptsFolder } from './cascade.ts';
import { databasePaths, listSessions, readSession, usageOfSession } from './devin.ts';

const isCascade = ({ path }: Conversation): boolean => path.endsWith('.jsonl');

export function locations(host: Host): string[] {
  return [...databasePaths(host), transcriptsFolder(host)];
}

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return [...(await listSessions(host, folders)), ...listTranscripts(host, folders)];
}

export async function read(host: Host, conversation: Conversation, emit: EmitEvent): Promise<void> {
  if (isCascade(conversation)) readTranscript(host, conversation.path, emit);
  else await readSession(conversation, emit);
}

export async function usage(_host: Host, conversation: Conversation): Promise<UsageRecord[]> {
  return isCascade(conversation) ? [] : usageOfSession(conversation);
}
