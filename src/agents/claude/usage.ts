import { dirname, join } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, type Json, parseObject } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import type { Usage, UsageRecord } from '../usage.ts';
import { transcriptsIn } from './store.ts';

/** The totals by model that Claude Code gives at the end of a run. They include subagents and side calls. */
export function usageOfModels(modelUsage: Json): Usage[] {
  return Object.entries(modelUsage).map(([model, value]) => {
    const totals = asObject(value);
    return {
      model,
      inputTokens: asNumber(totals.inputTokens) ?? 0,
      outputTokens: asNumber(totals.outputTokens) ?? 0,
      cacheReadTokens: asNumber(totals.cacheReadInputTokens),
      cacheWriteTokens: asNumber(totals.cacheCreationInputTokens),
      costUsd: asNumber(totals.costUSD),
    };
  });
}

export async function usage(host: Host, { path, id }: Conversation): Promise<UsageRecord[]> {
  const files = [path, ...transcriptsIn(join(dirname(path), id, 'subagents'))];
  return files.flatMap((file) => skipIfUnreadable(host, file, () => [...repliesIn(file)]) ?? []);
}

/** Every row of a reply repeats its usage under one `message.id`, which a fork's copy keeps too. */
function* repliesIn(path: string): Generator<UsageRecord> {
  for (const line of readLines(path)) {
    const row = line.includes('"usage"') ? parseObject(line) : undefined;
    const message = asObject(row?.message);
    const [id, counts] = [asString(message.id), asObject(message.usage)];
    const inputTokens = asNumber(counts.input_tokens);
    if (row?.type !== 'assistant' || !id || inputTokens === undefined || message.model === '<synthetic>') continue;
    yield {
      id,
      at: asString(row.timestamp),
      model: asString(message.model),
      inputTokens,
      outputTokens: asNumber(counts.output_tokens) ?? 0,
      cacheReadTokens: asNumber(counts.cache_read_input_tokens),
      cacheWriteTokens: asNumber(counts.cache_creation_input_tokens),
    };
  }
}
