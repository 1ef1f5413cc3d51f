import type { Host } from '../../util/index.ts';
import type { Allowance, ProjectFolders } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asObject, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { fileIncludes, readLines, readObjects } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { lastMessageTime, latestRecord } from '../reading/newest.ts';
import type { UsageRecord } from '../usage.ts';
import { endingOf, requestIn } from './messages.ts';
import { sessionFiles } from './store.ts';

export { read } from './read.ts';
export { locations } from './store.ts';

const NAMING = '"type":"session_info"';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return describeEach(host, folders, sessionFiles(host), describe);
}

function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  let header: Json | undefined;
  for (const entry of readObjects(path)) {
    header ??= entry;
    const [id, cwd] = [asString(header.id), asString(header.cwd)];
    if (!id || !cwd) throw new Error('it is damaged: its first line does not name its folder');
    if (!folders.contains(cwd)) return undefined;
    const request = requestIn(asObject(entry.message));
    if (!request) continue;
    const updatedAt = lastMessageTime(path, ({ type, timestamp }) => type === 'message' && timestamp);
    return { agent: 'pi', id, title: givenName(path) || request.text, cwd, updatedAt, path };
  }
  return undefined;
}

function givenName(path: string): string | undefined {
  let name: string | undefined;
  for (const line of fileIncludes(path, NAMING) ? readLines(path) : [])
    if (line.startsWith(NAMING, 1)) name = asString(parseObject(line)?.name);
  return name;
}

/** The last model call in any project shows the state of the provider that Pi now uses. */
export async function allowance(host: Host): Promise<Allowance> {
  const latest = latestRecord(host, sessionFiles(host), ({ message }) => asObject(message).role === 'assistant');
  return allowanceAfter(asDate(latest?.timestamp), latest && endingOf(asObject(latest.message)), host.now());
}

export async function usage(_host: Host, { path }: Conversation): Promise<UsageRecord[]> {
  const calls: UsageRecord[] = [];
  for (const entry of readObjects(path, '"totalTokens"')) {
    // A compaction has its counts beside its summary, and a reply within its message.
    const call = asObject(entry.message ?? entry);
    const counts = asObject(call.usage);
    if (!counts.totalTokens) continue;
    calls.push({
      // An entry's id is unique only in its file, and a fork copies both.
      id: `${stringOf(entry.id)} ${stringOf(entry.timestamp)}`,
      at: asString(entry.timestamp),
      model: asString(call.model),
      inputTokens: asNumber(counts.input) ?? 0,
      outputTokens: asNumber(counts.output) ?? 0,
      cacheReadTokens: asNumber(counts.cacheRead),
      cacheWriteTokens: asNumber(counts.cacheWrite),
      costUsd: asNumber(asObject(counts.cost).total) || undefined,
    });
  }
  return calls;
}
