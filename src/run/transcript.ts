import type { Agent, Conversation, UsageRecord } from '../agents/index.ts';
import type { Usage } from '../ledger/index.ts';
import type { Project } from '../project/index.ts';
import { projectFolders } from '../project/index.ts';
import { errorMessage } from '../util/index.ts';
import type { Stop } from './outcome.ts';

/** Each model call once, however often a transcript repeats it. */
export function withoutRepeats(records: UsageRecord[]): UsageRecord[] {
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

const AMOUNTS = [
  'inputTokens',
  'outputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'cacheWrite1hTokens',
  'costUsd',
] as const;

function sumByModel(entries: Usage[]): Usage[] {
  const sums = new Map<string, Usage>();
  for (const entry of entries) {
    const { model, tier } = entry;
    const sum = sums.get(`${model} ${tier}`) ?? { model, tier, inputTokens: 0, outputTokens: 0 };
    sums.set(`${model} ${tier}`, sum);
    for (const amount of AMOUNTS) if (entry[amount] !== undefined) sum[amount] = (sum[amount] ?? 0) + entry[amount];
  }
  return [...sums.values()];
}

/**
 * Fills in what a run's output left out. An agent that fails or is ended often prints no totals and no reset time,
 * and some never name their model, but their transcripts have all three.
 */
export async function consultTranscript(
  project: Project,
  agent: Agent,
  session: string | undefined,
  reported: Usage[] | undefined,
  stop: Stop,
): Promise<{ conversation?: Conversation; usage?: Usage[]; resetsAt?: Date }> {
  const { host } = project;
  const isWhole = reported?.every(({ model }) => model) === true;
  let [usage, resetsAt, conversation]: [Usage[]?, Date?, Conversation?] = [reported, stop.resetsAt];
  try {
    const transcripts = isWhole && stop.outcome === 'completed' ? undefined : await agent.transcripts?.();
    conversation = (await transcripts?.list(host, projectFolders(project)))?.find(({ id }) => id === session);
    const records = conversation && !isWhole ? await transcripts?.usage?.(host, conversation) : undefined;
    if (records && (records.length > 0 || (!reported && stop.outcome !== 'completed'))) usage = withoutRepeats(records);
    if (stop.outcome === 'usage_limit') resetsAt ??= (await transcripts?.allowance?.(host))?.limitedUntil;
  } catch (error) {
    host.warn(`Cannot read ${agent.name}'s transcript of this run: ${errorMessage(error)}`);
  }
  return { conversation, usage: usage && sumByModel(usage), resetsAt };
}
