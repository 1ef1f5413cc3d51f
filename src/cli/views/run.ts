import type { UsageTotal } from '../../ledger/index.ts';
import type { RunResult } from '../../run/index.ts';
import { clip, joinLines, oneLine, plural } from '../../util/index.ts';

const INTERRUPTED = 130;

export function exitCodeOf(outcome: RunResult['outcome']): number {
  return outcome === 'completed' ? 0 : outcome === 'interrupted' ? INTERRUPTED : 1;
}

export function formatCount(count: number | null): string {
  return count === null ? '?' : count.toLocaleString('en-US');
}

/** A plus marks a sum that leaves out calls whose cost is unknown. */
export function formatCost({ costUsd, callsWithoutCost }: Pick<UsageTotal, 'costUsd' | 'callsWithoutCost'>): string {
  if (costUsd === null) return '?';
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 3 : 2)}${callsWithoutCost > 0 ? '+' : ''}`;
}

function describeUsage(usage: UsageTotal): string {
  if (usage.totalTokens === null) return 'The tokens used are unknown.';
  const cached = (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
  const tokens = `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out, ${formatCount(cached)} cache`;
  return `Tokens: ${usage.callsWithoutTokens > 0 ? 'at least ' : ''}${tokens}.${usage.costUsd ? ` Cost: ${formatCost(usage)}.` : ''}`;
}

/** What a person should know after the answer: what was refused, what is left to try, and what it cost. */
export function renderRunSummary({ outcome, denied, passedOver, handoff, usage }: RunResult, write: boolean): string {
  const isStuck = !['completed', 'error', 'interrupted'].includes(outcome);
  const refused = `${plural(denied.length, 'tool call was', 'tool calls were')} refused, such as: ${clip(oneLine(denied[0] ?? ''), 60)}`;
  return joinLines([
    ...(isStuck ? passedOver.map(({ reason }) => reason) : []),
    isStuck &&
      `The task is not done, and there is no other agent to try.${handoff ? ' "mixai switch AGENT" carries it on.' : ''}`,
    denied.length > 0 && `${refused}${write ? '' : '\nThis run was read-only. --write allows changes.'}`,
    describeUsage(usage),
  ]);
}
