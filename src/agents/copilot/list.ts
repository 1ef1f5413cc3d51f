import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseYamlFile } from '../../markdown/index.ts';
import { type Host, readText, unlessFailed } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { branchNamed, type Conversation } from '../conversation.ts';
import { asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { lastMessageTime } from '../reading/newest.ts';
import { asKnownEvent, userWords } from './messages.ts';
import { eventFiles } from './store.ts';

/** Opening and closing a session write events too. */
const MESSAGE_EVENT = /^(?:user|assistant|tool)\.|^session\.error$/;

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return describeEach(host, folders, eventFiles(host), describe);
}

/** A damaged file is ignored, since the first event names the folder too. */
function workspaceOf(path: string): Json {
  return asObject(unlessFailed(() => parseYamlFile(readText(join(dirname(path), 'workspace.yaml')) ?? '')));
}

/** Reads only as far as the first thing that the user asked for. */
function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  const workspace = workspaceOf(path);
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
