import { PRICE_LIST, pricer, totalUsage, type UsageTotal } from '../ledger/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { groupBy, unique } from '../util/index.ts';
import { readSpendEntries, SESSION_PURPOSE, type SpendEntry } from './spend-sources.ts';

export const SPEND_GROUPINGS = ['agent', 'purpose', 'day', 'model', 'branch'] as const;
export type SpendGrouping = (typeof SPEND_GROUPINGS)[number];

const UNKNOWN = 'unknown';

export interface SpendTotal extends UsageTotal {
  /** Starts of an agent by mixai, and the model's replies in conversations. */
  calls: number;
  /** Conversations whose transcripts have no usage data, so that not even their calls are known. */
  conversationsWithoutTokens: number;
  /** `costUsd` is only what agents reported. This adds the other calls, at their models' prices. */
  estimatedCostUsd: number | null;
  callsWithoutEstimate: number;
  unpricedModels: string[];
}

export interface SpendReport {
  groupBy: SpendGrouping;
  sessions: boolean;
  /** Days are in date order. Any other grouping has the most tokens first. */
  groups: (SpendTotal & { key: string })[];
  total: SpendTotal;
  prices: typeof PRICE_LIST;
}

/** The spend of one agent with one model, on one day and branch. */
export type SpendRow = SpendTotal & Record<'day' | 'agent' | 'model' | 'branch', string>;

/** What mixai's model calls used and, with `sessions`, this project's conversations too. */
export async function reportSpend(
  project: Project,
  { groupBy: grouping = 'agent', sessions = false }: { groupBy?: SpendGrouping; sessions?: boolean } = {},
): Promise<SpendReport> {
  const { groups, ...rest } = await groupSpend(project, [grouping], sessions);
  return {
    groupBy: grouping,
    sessions,
    groups: groups
      .map(({ keys: [key = ''], total }) => ({ key, ...total }))
      .sort(
        (a, b) => (grouping === 'day' ? 0 : (b.totalTokens ?? 0) - (a.totalTokens ?? 0)) || a.key.localeCompare(b.key),
      ),
    ...rest,
  };
}

/** All spend, conversations included, as rows that can be added up along any column. The oldest day is first. */
export async function spendRows(
  project: Project,
): Promise<{ rows: SpendRow[] } & Pick<SpendReport, 'total' | 'prices'>> {
  const { groups, ...rest } = await groupSpend(project, ['day', 'agent', 'model', 'branch'], true);
  const rows = groups.map(({ keys: [day = '', agent = '', model = '', branch = ''], total }) => {
    return { day, agent, model, branch, ...total };
  });
  return { rows: rows.sort((a, b) => a.day.localeCompare(b.day)), ...rest };
}

async function groupSpend(
  project: Project,
  groupings: SpendGrouping[],
  sessions: boolean,
): Promise<{ groups: { keys: string[]; total: SpendTotal }[] } & Pick<SpendReport, 'total' | 'prices'>> {
  const entries = await readSpendEntries(project, sessions);
  const costOf = pricer(readMachineSettings(project).prices);
  const parts = groupings.includes('model') ? entries.flatMap(splitByModel) : entries;
  const groups = groupBy(parts, (part) =>
    groupings.map((grouping) => (grouping === 'day' ? localDay(part.date) : (part[grouping] ?? UNKNOWN))).join('\0'),
  );
  return {
    groups: [...groups].map(([key, members]) => ({ keys: key.split('\0'), total: totalOf(members, costOf) })),
    total: totalOf(entries, costOf),
    prices: PRICE_LIST,
  };
}

function splitByModel(entry: SpendEntry): SpendEntry[] {
  if (!entry.usage?.length) return [entry];
  const byModel = groupBy(entry.usage, ({ model }) => model ?? entry.model);
  return [...byModel].map(([model, usage]) => ({ ...entry, model, usage }));
}

function totalOf(entries: SpendEntry[], costOf: ReturnType<typeof pricer>): SpendTotal {
  const priced = entries.map(({ model: asked, usage }) =>
    usage?.map(({ model = asked, ...charge }) => ({ ...charge, model, costUsd: costOf({ ...charge, model }) })),
  );
  const [total, estimate] = [totalUsage(entries.map(({ usage }) => usage)), totalUsage(priced)];
  const unpriced = priced.flatMap((usage) => usage?.filter(({ costUsd }) => costUsd === undefined) ?? []);
  const uncounted = entries.filter(({ purpose, usage }) => purpose === SESSION_PURPOSE && !usage).length;
  return {
    calls: entries.length - uncounted,
    ...total,
    callsWithoutTokens: total.callsWithoutTokens - uncounted,
    callsWithoutCost: total.callsWithoutCost - uncounted,
    conversationsWithoutTokens: uncounted,
    estimatedCostUsd: estimate.costUsd,
    callsWithoutEstimate: estimate.callsWithoutCost - uncounted,
    unpricedModels: unique(unpriced.map(({ model = UNKNOWN, tier }) => (tier ? `${model} (${tier})` : model))).sort(),
  };
}

function localDay(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
