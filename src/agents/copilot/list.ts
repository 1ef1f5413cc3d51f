import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseYamlFile } from '../../markdown/index.ts';
import { type Host, readText } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { branchNamed, type Conversation } from '../conversation.ts';
import { asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { lastMessageTime } from '../reading/newest.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { asKnownEvent, userWords } from './messages.ts';
import { eventFiles } from './store.ts';

/** Opening and closing a session write events too. */
const MESSAGE_EVENT = /^(?:user|assistant|tool)\.|^session\.error$/;

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return eventFiles(host)
    .filter((path) => !folders.skips?.(path))
    .flatMap((path) => skipIfUnreadable(host, path, () => describe(path, workspaceOf(path), folders)) ?? []);
}

function workspaceOf(path: string): Json {
  try {
    return asObject(parseYamlFile(readText(join(dirname(path), 'workspace.yaml')) ?? ''));
  } catch {
    // The first event names the folder too.
    return {};
  }
}

/** Reads only as far as the first thing that the user asked for. */
function describe(path: string, workspace: Json, folders: ProjectFolders): Conversation | undefined {
  let cwd = asString(workspace.cwd);
  if (cwd && !folders.contains(cwd)) return undefined;
  let isReadable = false;
  let branch: Conversation['branch'];
  for (const event of readObjects(path)) {
    isReadable = true;
    const context = asObject(asObject(event.data).context);
    cwd ??= asString(context.cwd);
    branch ??= branchNamed(context.branch, event.timestamp);
    if (!cwd || !folders.contains(cwd)) return undefined;
    const words = userWords(asKnownEvent(event) ?? event);
    if (!words) continue;
    const title = (workspace.user_named === true && asString(workspace.name)) || words;
    const updatedAt = lastMessageTime(path, ({ type, timestamp }) => MESSAGE_EVENT.test(stringOf(type)) && timestamp);
    return { agent: 'copilot', id: basename(dirname(path)), title, cwd, branch, updatedAt, path };
  }
  if (cwd && !isReadable && statSync(path).size > 0) throw new Error('it is damaged: no line is a JSON record');
  return undefined;
}
