import type { Usage } from '../../ledger/index.ts';
import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import type { Conversation } from '../conversation.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asString, type Json, parseObject } from '../reading/json.ts';
import { readLinesBackwards, readObjects } from '../reading/lines.ts';
import { newestFirst } from '../reading/newest.ts';
import type { UsageRecord } from '../usage.ts';
import { endingOfStep } from './steps.ts';
import { brainFolders, rootFolders, transcriptIn } from './store.ts';

const TAIL_BYTES = 64 * 1024;

/** Antigravity's input count excludes the cache, and its output count includes the thinking. */
export function usageOf(counts: Json, model?: string): Usage | undefined {
  const [inputTokens, outputTokens] = [asNumber(counts.input_tokens), asNumber(counts.output_tokens)];
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  const [cacheReadTokens, cacheWriteTokens] = [counts.cache_read_tokens, counts.cache_creation_tokens].map(asNumber);
  return { model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
}

/** Only recent releases write counts on a reply. */
export async function usage(_host: Host, { id, path }: Conversation): Promise<UsageRecord[]> {
  const calls: UsageRecord[] = [];
  for (const step of readObjects(path)) {
    const counts = usageOf(step, asString(step.model));
    if (counts) calls.push({ id: `${id}:${step.step_index}`, at: asString(step.created_at), ...counts });
  }
  return calls;
}

/** A quota belongs to the account, so the last request in any project shows its state. */
export async function allowance(host: Host): Promise<Allowance> {
  const [newest] = newestFirst(
    rootFolders(host)
      .flatMap(brainFolders)
      .flatMap((brain) => transcriptIn(brain) ?? []),
  );
  const last = [...(newest ? readLinesBackwards(newest, TAIL_BYTES) : [])]
    .map(parseObject)
    .find((step) => step?.type === 'ERROR_MESSAGE' || step?.type === 'PLANNER_RESPONSE');
  const failure = last?.type === 'ERROR_MESSAGE' ? endingOfStep(last) : undefined;
  return allowanceAfter(asDate(last?.created_at), failure, host.now());
}
