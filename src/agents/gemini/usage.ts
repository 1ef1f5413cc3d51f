import type { Usage } from '../../ledger/index.ts';
import { type Host, isObject } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, type Json } from '../reading/json.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import type { UsageRecord } from '../usage.ts';
import { rawRecords } from './log.ts';
import { subagentChats } from './store.ts';

const count = (value: unknown): number => asNumber(value) ?? 0;

/** The totals by model at the end of a run. Only `total_tokens` has the reasoning in it. */
export function usageOfModels(models: Json): Usage[] {
  return Object.entries(models).flatMap(([model, value]): Usage[] => {
    const totals = asObject(value);
    const [input, cached] = [count(totals.input_tokens), count(totals.cached)];
    const outputTokens = Math.max(count(totals.output_tokens), count(totals.total_tokens) - input);
    return input + outputTokens > 0
      ? [{ model, inputTokens: input - cached, outputTokens, cacheReadTokens: cached }]
      : [];
  });
}

export async function usage(host: Host, { path, id }: Conversation): Promise<UsageRecord[]> {
  return [path, ...subagentChats(path, id)].flatMap(
    (file) => skipIfUnreadable(host, file, () => repliesIn(file)) ?? [],
  );
}

/** A message is written again as its tools run, each time with its tokens. */
function repliesIn(path: string): UsageRecord[] {
  const replies = new Map<string, UsageRecord>();
  for (const { id, tokens, model, timestamp } of rawRecords(path)) {
    if (typeof id !== 'string' || !isObject(tokens)) continue;
    replies.set(id, {
      id,
      at: asString(timestamp),
      model: asString(model),
      inputTokens: count(tokens.input) + count(tokens.tool) - count(tokens.cached),
      outputTokens: count(tokens.output) + count(tokens.thoughts),
      cacheReadTokens: asNumber(tokens.cached),
    });
  }
  return [...replies.values()];
}
