import { groupBy, type Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, UserEvent } from '../conversation.ts';
import { asNumber, asObject, asString, parseObject } from '../reading/json.ts';
import { readObjects, readStart } from '../reading/lines.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { requestOf, titleOfRequest } from '../reading/turns.ts';
import { readEnd } from './end.ts';
import { type HistoryPart, historyOf, latestSegmentFirst } from './history.ts';
import { goalOf, plainWords, requestIn, userPrompt } from './messages.ts';
import { type Rollout, readRollout, rolloutFiles } from './store.ts';

// The first line runs to about 19 KB, but names its folder near the start.
const GLANCE_BYTES = 1024;
const CWD_FIELD = /"cwd": ?"(?:[^"\\]|\\.)*"/;

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const files = rolloutFiles(host);
  const rollouts = new Map(rolloutsIn(host, files, folders.contains).map((rollout) => [rollout.path, rollout]));
  const threads = new Map<string, Rollout>();
  for (const path of latestSegmentFirst([...rollouts.keys()])) {
    const rollout = rollouts.get(path);
    if (rollout && !rollout.subagent && !threads.has(rollout.threadId)) threads.set(rollout.threadId, rollout);
  }
  const subagents = groupBy(rollouts.values(), ({ subagent }) => subagent?.parentId);
  return [...threads.values()].flatMap((rollout) => {
    if (folders.skips?.(rollout.path)) return [];
    const conversation = skipIfUnreadable(host, rollout.path, () => describe(host, rollout, files, folders));
    const subagentFiles = (subagents.get(rollout.threadId) ?? []).map(({ path }) => path);
    return conversation ? { ...conversation, subagentFiles } : [];
  });
}

/** The rollouts that were started in a wanted folder. */
export function rolloutsIn(host: Host, files: string[], isWanted: (cwd: string) => boolean): Rollout[] {
  const readIfWanted = (path: string): Rollout | undefined => {
    const glimpsed = asString(parseObject(`{${CWD_FIELD.exec(readStart(path, GLANCE_BYTES))?.[0] ?? ''}}`)?.cwd);
    const rollout = glimpsed === undefined || isWanted(glimpsed) ? readRollout(path) : undefined;
    return rollout && isWanted(rollout.cwd) ? rollout : undefined;
  };
  return files.flatMap((path) => skipIfUnreadable(host, path, () => readIfWanted(path)) ?? []);
}

function describe(host: Host, rollout: Rollout, files: string[], folders: ProjectFolders): Conversation | undefined {
  const { threadId: id, cwd: startedIn, branch, path } = rollout;
  const request = folders.wants?.(id) === false ? undefined : firstRequest(historyOf(host, rollout, files));
  if (!request) return undefined;
  const { updatedAt, cwd, isImport } = readEnd(path, host.now(), folders.roots.length > 1);
  const hasMoved = cwd !== undefined && cwd !== startedIn && folders.contains(cwd);
  const place = hasMoved ? { cwd, startedIn } : { cwd: startedIn, branch };
  return { agent: 'codex', id, title: titleOfRequest(request), ...place, updatedAt, isImport, path };
}

function firstRequest(parts: HistoryPart[]): UserEvent | undefined {
  let plain: UserEvent | undefined;
  for (const part of parts) {
    for (const record of readObjects(part.path)) {
      if ((asNumber(record.ordinal) ?? 0) >= part.endOrdinal) break;
      const payload = record.type === 'event_msg' ? asObject(record.payload) : {};
      const goal = goalOf(payload);
      const request = goal ? requestOf(goal) : requestIn(userPrompt(payload) ?? '');
      if (request) return request;
      const message = plain ? undefined : plainWords(record);
      if (message?.kind === 'user') plain = requestIn(message.text);
    }
  }
  return plain;
}
