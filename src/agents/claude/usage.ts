import { dirname, join } from 'node:path';
import type { Usage } from '../../ledger/index.ts';
import type { Host } from '../../util/index.ts';
import { branchNamed, type Conversation } from '../conversation.ts';
import { asNumber, asObject, asString, type Json } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { subfoldersOf } from '../reading/places.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import type { UsageRecord } from '../usage.ts';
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
  const replies = new Map<string, UsageRecord>();
  for (const file of [path, ...transcriptsBelow(join(dirname(path), id, 'subagents'))]) {
    for (const reply of skipIfUnreadable(host, file, () => [...repliesIn(file)]) ?? []) {
      // A reply's first rows are written while it streams, and a subagent's file can begin with a copy of one.
      if (reply.outputTokens > (replies.get(reply.id)?.outputTokens ?? -1)) replies.set(reply.id, reply);
    }
  }
  return [...replies.values()];
}

/** The subagents of a workflow are in a folder of their own. */
function transcriptsBelow(folder: string): string[] {
  return [...transcriptsIn(folder), ...subfoldersOf(folder).flatMap(transcriptsBelow)];
}

function countsOf(counts: Json): Usage {
  return {
    inputTokens: asNumber(counts.input_tokens) ?? 0,
    outputTokens: asNumber(counts.output_tokens) ?? 0,
    cacheReadTokens: asNumber(counts.cache_read_input_tokens),
    cacheWriteTokens: asNumber(counts.cache_creation_input_tokens),
    cacheWrite1hTokens: asNumber(asObject(counts.cache_creation).ephemeral_1h_input_tokens),
    tier: counts.speed === 'fast' ? 'fast' : undefined,
  };
}

/** Every row of a reply repeats its usage under one `message.id`, which a fork's copy keeps too. */
function* repliesIn(path: string): Generator<UsageRecord> {
  for (const outer of readObjects(path, '"usage"')) {
    // Some releases also write a subagent's rows into its parent's transcript, as progress.
    const row = outer.type === 'progress' ? asObject(asObject(outer.data).message) : outer;
    const message = asObject(row.message);
    const [id, model, counts] = [asString(message.id), asString(message.model), asObject(message.usage)];
    if (row.type !== 'assistant' || !id || asNumber(counts.input_tokens) === undefined || model === '<synthetic>')
      continue;
    const stamp = { at: asString(row.timestamp), branch: branchNamed(outer.gitBranch, row.timestamp)?.name };
    const steps = Array.isArray(counts.iterations) ? counts.iterations.map(asObject) : [];
    // The counts add up the reply's own steps, and leave out an advisor's or a compaction's.
    const others = steps.filter(({ type }) => type === 'advisor_message' || type === 'compaction');
    yield { id, model, ...stamp, ...countsOf(counts), isSum: steps.length - others.length > 1 || undefined };
    for (const [index, step] of others.entries())
      yield { id: `${id} ${index}`, model: asString(step.model) ?? model, ...stamp, ...countsOf(step) };
  }
}
