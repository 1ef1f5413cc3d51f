import type { Usage } from '../../ledger/index.ts';
import type { Host } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { asDate, asNumber, asObject, asString, type Json } from '../reading/json.ts';
import type { UsageRecord } from '../usage.ts';
import { messagesOf, sessionTree } from './messages.ts';
import { readStore } from './store.ts';

/** OpenCode's input leaves out the cache, and its output the reasoning. An unanswered request gives undefined. */
function usageOf({ tokens, cost }: Json, model?: string): Usage | undefined {
  const { input, output, reasoning, cache } = asObject(tokens);
  const counts = [input, output, reasoning, asObject(cache).read, asObject(cache).write].map(asNumber);
  const [inputTokens = 0, visible = 0, thought = 0, cacheReadTokens, cacheWriteTokens] = counts;
  if (!counts.some(Boolean)) return undefined;
  // OpenCode also reports 0 for a model whose price it does not know.
  const costUsd = asNumber(cost) || undefined;
  return { model, inputTokens, outputTokens: visible + thought, cacheReadTokens, cacheWriteTokens, costUsd };
}

/**
 * Usage is read from the messages alone, because version 1 repeats the counts in their `step-finish` parts.
 * The request that titles an interactive session is not stored, so its tokens are missing.
 */
export function usage(_host: Host, { id, path }: Conversation): Promise<UsageRecord[]> {
  return readStore(path, (query) => {
    const calls: UsageRecord[] = [];
    for (const session of sessionTree(query, id)) {
      for (const { data, createdMs } of messagesOf(query, session)) {
        const counts = usageOf(data, asString(data.modelID ?? asObject(data.model).id));
        const startedMs = asNumber(asObject(data.time).created) ?? createdMs;
        // A fork copies messages under new ids, but keeps their times.
        const key = [startedMs, counts?.inputTokens, counts?.outputTokens].join(':');
        if (counts) calls.push({ id: key, at: asDate(startedMs)?.toISOString(), ...counts });
      }
    }
    return calls;
  });
}
