import { join } from 'node:path';
import type { ProjectFolders } from '../../project/index.ts';
import { type Host, listFolder } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { skipIfUnreadable } from './skipped.ts';

/** The conversation in each of these transcripts that has one. An unreadable transcript is skipped. */
export function describeEach(
  host: Host,
  folders: ProjectFolders,
  paths: string[],
  describe: (path: string, folders: ProjectFolders) => Conversation | undefined,
): Conversation[] {
  return paths
    .filter((path) => !folders.skips?.(path))
    .flatMap((path) => skipIfUnreadable(host, path, () => describe(path, folders)) ?? []);
}

/** The chats in a folder, for an agent that moves a `.json` chat to a `.jsonl` and may leave the old file behind. */
export function chatsIn(folder: string): string[] {
  const names = new Set(listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [] : entry.name)));
  return [...names]
    .filter((name) => name.endsWith('.jsonl') || (name.endsWith('.json') && !names.has(`${name}l`)))
    .map((name) => join(folder, name));
}
