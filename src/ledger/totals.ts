import type { Usage } from './calls.ts';

/** Sums of the known values. A field is null when no value is known. */
export interface UsageTotal {
  inputTokens: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  totalTokens: number | null;
  costUsd: number | null;
  /** How many calls are missing from the token counts, and from the cost. */
  callsWithoutTokens: number;
  callsWithoutCost: number;
}

const COST_DIGITS = 8;

/** Adds up calls, each given as its charges: none if it spent nothing, undefined if that is unknown. */
export function totalUsage(calls: (Usage[] | undefined)[]): UsageTotal {
  const charges = calls.flatMap((call) => call ?? []);
  const isFree = calls.every((call) => call?.length === 0);
  const sum = (values: (number | null | undefined)[]): number | null => {
    const known = values.filter((value) => typeof value === 'number');
    return known.length > 0 || isFree ? known.reduce((total, value) => total + value, 0) : null;
  };
  const tokens = {
    inputTokens: sum(charges.map((charge) => charge.inputTokens)),
    outputTokens: sum(charges.map((charge) => charge.outputTokens)),
    cacheReadTokens: sum(charges.map((charge) => charge.cacheReadTokens)),
    cacheWriteTokens: sum(charges.map((charge) => charge.cacheWriteTokens)),
  };
  const cost = sum(charges.map((charge) => charge.costUsd));
  return {
    ...tokens,
    totalTokens: sum(Object.values(tokens)),
    costUsd: cost === null ? null : Number(cost.toFixed(COST_DIGITS)),
    callsWithoutTokens: calls.filter((call) => !call).length,
    callsWithoutCost: calls.filter((call) => !call || call.some(({ costUsd }) => costUsd === undefined)).length,
  };
}
