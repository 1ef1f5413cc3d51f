import { AGENTS } from '../agents/index.ts';
import { limitOf } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { type SpendRow, type SpendTotal, spendRows } from '../run/index.ts';
import { groupBy, sum } from '../util/index.ts';
import type { Allowance, Amount, Spend } from './model.ts';

function amountOf(key: string, parts: SpendTotal[]): Amount {
  const total = (values: (number | null)[]): number | null =>
    values.some((value) => value !== null) ? sum(values.map((value) => value ?? 0)) : null;
  return {
    key,
    tokens: total(parts.map(({ totalTokens }) => totalTokens)),
    cost: total(parts.map(({ estimatedCostUsd }) => estimatedCostUsd)),
    isPartial: parts.some((part) => part.callsWithoutEstimate + part.conversationsWithoutTokens > 0),
  };
}

const amountsBy = (column: 'agent' | 'model' | 'branch', rows: SpendRow[]): Amount[] =>
  [...groupBy(rows, (row) => row[column])]
    .map(([key, parts]) => amountOf(key, parts))
    .sort((a, b) => a.key.localeCompare(b.key));

/** The allowances of the agents that this project has used, and of any other agent that has reported one. */
async function allowancesOf(project: Project, used: Set<string>): Promise<Allowance[]> {
  const all = await Promise.all(AGENTS.map(async (agent) => ({ agent: agent.id, ...(await limitOf(project, agent)) })));
  return all.filter(
    ({ agent, limitedUntil, usedPercent }) => used.has(agent) || limitedUntil || usedPercent !== undefined,
  );
}

export async function gatherSpend(project: Project): Promise<Spend> {
  const { rows, total, prices } = await spendRows(project);
  return {
    total: amountOf('', [total]),
    calls: total.calls,
    unpricedModels: total.unpricedModels,
    uncounted: total.conversationsWithoutTokens,
    pricesOf: prices.date,
    days: [...groupBy(rows, ({ day }) => day)].map(([day, own]) => ({ day, agents: amountsBy('agent', own) })),
    agents: amountsBy('agent', rows),
    models: amountsBy('model', rows),
    branches: amountsBy('branch', rows),
    allowances: await allowancesOf(project, new Set(rows.map(({ agent }) => agent))),
  };
}
