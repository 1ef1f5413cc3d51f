import type { Usage } from '../../ledger/index.ts';
import { type Host, isObject } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import type { UsageRecord } from '../usage.ts';

/** Copilot's input includes what was read from and written to the cache. Its `cost` counts requests, not money. */
function usageOf(counts: Json, model = asString(counts.model)): Usage {
  const [cacheReadTokens, cacheWriteTokens] = [asNumber(counts.cacheReadTokens), asNumber(counts.cacheWriteTokens)];
  return {
    model,
    inputTokens: Math.max(0, (asNumber(counts.inputTokens) ?? 0) - (cacheReadTokens ?? 0) - (cacheWriteTokens ?? 0)),
    outputTokens: asNumber(counts.outputTokens) ?? 0,
    cacheReadTokens,
    cacheWriteTokens,
  };
}

/** A session's totals so far, over all its resumes. */
export function usageOfModels(modelMetrics: unknown): Usage[] {
  return Object.entries(asObject(modelMetrics)).map(([model, metrics]) =>
    usageOf(asObject(asObject(metrics).usage), model),
  );
}

export async function usage(_host: Host, { path, id }: Conversation): Promise<UsageRecord[]> {
  const calls: UsageRecord[] = [];
  const compactions: UsageRecord[] = [];
  let totals: UsageRecord[] = [];
  for (const event of readObjects(path, '"inputTokens"')) {
    const data = asObject(event.data);
    const stamp = { id: stringOf(event.id), at: asString(event.timestamp) };
    if (event.type === 'session.usage_record') calls.push({ ...stamp, ...usageOf(asObject(data.usage)) });
    if (event.type === 'session.compaction_complete' && isObject(data.compactionTokensUsed))
      compactions.push({ ...stamp, ...usageOf(data.compactionTokensUsed) });
    if (event.type === 'session.shutdown')
      totals = usageOfModels(data.modelMetrics).map((total) => ({
        ...stamp,
        ...total,
        id: `${id} ${total.model}`,
        isSum: true,
      }));
  }
  // Older versions record only the totals.
  return [...(calls.length > 0 ? calls : totals), ...compactions];
}
