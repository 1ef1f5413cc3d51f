import { basename } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Allowance, ProjectFolders } from '../agent.ts';
import { branchNamed, type Conversation } from '../conversation.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asString, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { lastMessageTime, latestRecord } from '../reading/newest.ts';
import type { UsageRecord } from '../usage.ts';
import { failureIn, telemetryIn } from './limits.ts';
import { requestIn } from './read.ts';
import { chatFiles } from './store.ts';

export { read } from './read.ts';
export { locations } from './store.ts';

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return describeEach(host, folders, chatFiles(host), describe);
}

/** Reads only as far as the first thing that the user asked for. */
function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  for (const record of readObjects(path)) {
    const cwd = asString(record.cwd);
    if (cwd && !folders.contains(cwd)) return undefined;
    const title = requestIn(record)?.text;
    if (!cwd || !title) continue;
    const updatedAt = lastMessageTime(path, (last) => (last.message || failureIn(last)) && last.timestamp);
    const branch = branchNamed(record.gitBranch, record.timestamp);
    return { agent: 'qwen', id: basename(path, '.jsonl'), title, cwd, branch, updatedAt, path };
  }
  return undefined;
}

/** A limit belongs to the account, so the last model call in any project shows its state. */
export async function allowance(host: Host): Promise<Allowance> {
  const latest = latestRecord(host, chatFiles(host), (one) => one.type === 'assistant' || Boolean(failureIn(one)));
  return allowanceAfter(asDate(latest?.timestamp), latest && failureIn(latest), host.now());
}

export async function usage(_host: Host, { path }: Conversation): Promise<UsageRecord[]> {
  const calls: UsageRecord[] = [];
  for (const record of readObjects(path, '"input_token_count"')) {
    const event = telemetryIn(record);
    const count = (kind: string): number => asNumber(event[`${kind}_token_count`]) ?? 0;
    if (!stringOf(event['event.name']).endsWith('api_response')) continue;
    calls.push({
      id: stringOf(record.uuid),
      at: asString(record.timestamp),
      model: asString(event.model),
      inputTokens: Math.max(0, count('input') - count('cached_content')),
      // Some providers count reasoning within the output, and some only within the total.
      outputTokens: Math.max(count('output'), count('total') - count('input')),
      cacheReadTokens: count('cached_content'),
    });
  }
  return calls;
}
