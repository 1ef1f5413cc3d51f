// Only Cowork is read: Chat keeps nothing on disk, and the Code tab's conversations are listed as Claude Code's.
import { basename, join, sep } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { readEnd } from '../claude/end.ts';
import { read as readClaudeTranscript } from '../claude/read.ts';
import { transcriptsIn } from '../claude/store.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { asString, readObject, stringOf } from '../reading/json.ts';
import { subfoldersOf } from '../reading/places.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { dataFolders } from './store.ts';

export { usage } from '../claude/usage.ts';

export const onlyAppends = true;

/** Matches the virtual machine's mount point for a folder that the user shared. */
const MOUNTED = /^\/sessions\/[^/]+\/mnt\/(?<folder>[^/]+)\/(?<rest>.+)$/;

export function locations(host: Host): string[] {
  return dataFolders(host).map((folder) => join(folder, 'local-agent-mode-sessions'));
}

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  // <organisation>/<workspace>/local_<id>
  return locations(host)
    .flatMap(subfoldersOf)
    .flatMap(subfoldersOf)
    .flatMap(subfoldersOf)
    .filter((session) => basename(session).startsWith('local_'))
    .flatMap((session) => skipIfUnreadable(host, session, () => describe(session, folders)) ?? []);
}

function describe(session: string, folders: ProjectFolders): Conversation | undefined {
  const { cliSessionId, title, initialMessage, userSelectedFolders } = readObject(`${session}.json`) ?? {};
  const cwd = [userSelectedFolders]
    .flat()
    .map(asString)
    .find((folder) => folder && folders.contains(folder));
  if (!cwd) return undefined;
  const path = subfoldersOf(join(session, '.claude', 'projects'))
    .flatMap(transcriptsIn)
    .find((file) => file.endsWith(`${sep}${cliSessionId}.jsonl`));
  if (!path) return undefined;
  const [id, name] = [stringOf(cliSessionId), asString(title || initialMessage) ?? ''];
  return { agent: 'claude-desktop', id, title: name, cwd, updatedAt: readEnd(path).updatedAt, path };
}

/** Cowork writes Claude Code's format, with the paths of its virtual machine. */
export function read(host: Host, conversation: Conversation, emit: EmitEvent): Promise<void> {
  const { cwd } = conversation;
  return readClaudeTranscript(host, conversation, (event) => {
    const { folder, rest = '' } = (event.kind === 'edit' && MOUNTED.exec(event.path)?.groups) || {};
    emit(event.kind === 'edit' && folder === basename(cwd) ? { ...event, path: join(cwd, rest) } : event);
  });
}
