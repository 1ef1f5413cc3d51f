import type { Usage } from '../../ledger/index.ts';
import { type Host, isObject } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, type Json } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import type { UsageRecord } from '../usage.ts';
import { rolloutsIn } from './list.ts';
import { type Rollout, rolloutFiles } from './store.ts';

/** Codex counts the cache within its input. */
export function usageOf(counts: Json, model?: string): Usage {
  const cacheReadTokens = asNumber(counts.cached_input_tokens);
  const cacheWriteTokens = asNumber(counts.cache_write_input_tokens);
  return {
    model,
    inputTokens: (asNumber(counts.input_tokens) ?? 0) - (cacheReadTokens ?? 0) - (cacheWriteTokens ?? 0),
    outputTokens: asNumber(counts.output_tokens) ?? 0,
    cacheReadTokens,
    cacheWriteTokens,
  };
}

/** Every segment of the thread counts, since rewound turns were paid for, and so do its subagents. */
export async function usage(
  host: Host,
  { id, cwd, startedIn = cwd }: Conversation,
  cache = new Map<string, unknown>(),
): Promise<UsageRecord[]> {
  // The rollouts are cached, since finding a folder's rollouts means opening those of every project.
  const key = `codex ${startedIn}`;
  const cached = cache.get(key) as Rollout[] | undefined;
  const rollouts = cached ?? rolloutsIn(host, rolloutFiles(host), (folder) => folder === startedIn);
  cache.set(key, rollouts);
  const threads = new Set([id]);
  for (const thread of threads) {
    for (const { threadId, subagent, spawnedBy } of rollouts)
      if (subagent?.parentId === thread || spawnedBy === thread) threads.add(threadId);
  }
  return rollouts
    .filter(({ threadId }) => threads.has(threadId))
    .flatMap((rollout) => {
      const origin = originOf(rollout.threadId, rollouts);
      const callsOf = ({ path }: Rollout): UsageRecord[] =>
        skipIfUnreadable(host, path, () => callsIn(path, origin)) ?? [];
      // An older fork begins with a copy of its parent's records, under the time of the fork.
      const parent = rollouts.filter(({ threadId }) => threadId === rollout.forkedFrom);
      const copied = new Set(parent.flatMap(callsOf).map((call) => call.id));
      return callsOf(rollout).filter((call) => !copied.has(call.id));
    });
}

/** The first thread of a line of forks. */
function originOf(id: string, rollouts: Rollout[]): string {
  const parent = rollouts.find(({ threadId, forkedFrom }) => threadId === id && forkedFrom)?.forkedFrom;
  if (!parent) return id;
  const others = rollouts.filter(({ threadId }) => threadId !== id);
  return originOf(parent, others);
}

function tierOf(name: unknown): string | undefined {
  if (name === 'default' || name === 'auto') return undefined;
  return name === 'priority' ? 'fast' : asString(name);
}

function callsIn(path: string, origin: string): UsageRecord[] {
  const calls: UsageRecord[] = [];
  // Older threads have only `token_count`, which repeats. Its running total tells the calls apart.
  const olderCalls = new Map<unknown, UsageRecord>();
  let model: string | undefined;
  let tier: string | undefined;
  for (const record of readObjects(path)) {
    const [payload, at] = [asObject(record.payload), asString(record.timestamp)];
    if (record.type === 'turn_context') model = asString(payload.model);
    if (payload.type === 'thread_settings_applied') tier = tierOf(asObject(payload.thread_settings).service_tier);
    if (record.type === 'token_usage_record') {
      const id = asString(payload.response_id) ?? `${path}:${calls.length}`;
      calls.push({ id, at, tier, ...usageOf(asObject(payload.usage), asString(payload.model) ?? model) });
    }
    const { last_token_usage: last, total_token_usage: total } = asObject(payload.info);
    const soFar = asObject(total).total_tokens;
    if (calls.length === 0 && isObject(last) && !olderCalls.has(soFar))
      olderCalls.set(soFar, { id: JSON.stringify([origin, soFar, usageOf(last)]), at, tier, ...usageOf(last, model) });
  }
  return calls.length > 0 ? calls : [...olderCalls.values()];
}
