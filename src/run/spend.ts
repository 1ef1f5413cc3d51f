import { requireAgent, type UsageRecord } from '../agents/index.ts';
import { listConversations } from '../handoff/index.ts';
import { type Charge, type ModelCall, readCalls, totalUsage, type UsageTotal } from '../ledger/index.ts';
import type { Project } from '../project/index.ts';
import { errorMessage, groupBy } from '../util/index.ts';
import { withoutRepeats } from './transcript.ts';

export const SPEND_GROUPINGS = ['agent', 'purpose', 'day', 'model'] as const;
export type SpendGrouping = (typeof SPEND_GROUPINGS)[number];

/** The purpose under which the user's own conversations are shown. */
const SESSION_PURPOSE = 'session';

export interface SpendTotal extends UsageTotal {
  /** Starts of an agent by mixai, and the model's replies in conversations. */
  calls: number;
  /** Conversations whose transcripts count nothing, so that not even their calls are known. */
  conversationsWithoutTokens: number;
}

export interface SpendReport {
  groupBy: SpendGrouping;
  sessions: boolean;
  /** Days in order, anything else with the most tokens first. */
  groups: (SpendTotal & { key: string })[];
  total: SpendTotal;
}

/** A call or a conversation. A conversation can span days and models, so each charge has its own. */
interface SpendSource {
  agent: string;
  purpose: string;
  date: string;
  model?: string;
  usage?: (Charge & { at?: string })[];
}

/** What mixai's model calls used and, with `sessions`, this project's conversations too. */
export async function reportSpend(
  project: Project,
  { groupBy: grouping = 'agent', sessions = false }: { groupBy?: SpendGrouping; sessions?: boolean } = {},
): Promise<SpendReport> {
  const calls = readCalls(project);
  const spenders: SpendSource[] = [...calls, ...(sessions ? await conversationSpend(project, calls) : [])];
  const groups = groupBy(
    spenders.flatMap((spender) => splitBy(grouping, spender)),
    ([key]) => key,
  );
  return {
    groupBy: grouping,
    sessions,
    groups: [...groups]
      .map(([key, parts]) => ({ key, ...totalOf(parts.map(([, part]) => part)) }))
      .sort(
        (a, b) => (grouping === 'day' ? 0 : (b.totalTokens ?? 0) - (a.totalTokens ?? 0)) || a.key.localeCompare(b.key),
      ),
    total: totalOf(spenders),
  };
}

function totalOf(spenders: SpendSource[]): SpendTotal {
  const usages = spenders.flatMap(({ purpose, usage }) =>
    purpose === SESSION_PURPOSE && usage ? usage.map((charge) => [charge]) : [usage],
  );
  const total = totalUsage(usages);
  const uncounted = spenders.filter(({ purpose, usage }) => purpose === SESSION_PURPOSE && !usage).length;
  return {
    calls: usages.length - uncounted,
    ...total,
    callsWithoutTokens: total.callsWithoutTokens - uncounted,
    callsWithoutCost: total.callsWithoutCost - uncounted,
    conversationsWithoutTokens: uncounted,
  };
}

function splitBy(grouping: SpendGrouping, spender: SpendSource): [string, SpendSource][] {
  const keyOf = ({ at, model }: { at?: string; model?: string }): string => {
    if (grouping === 'day') return localDay(at && Date.parse(at) ? at : spender.date);
    return grouping === 'model' ? (model ?? spender.model ?? 'unknown') : spender[grouping];
  };
  if (!spender.usage?.length) return [[keyOf({}), spender]];
  return [...groupBy(spender.usage, keyOf)].map(([key, usage]) => [key, { ...spender, usage }]);
}

function localDay(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Each model call of the conversations once, though a fork copies it, and none that the ledger has. */
async function conversationSpend(project: Project, calls: ModelCall[]): Promise<SpendSource[]> {
  const { host } = project;
  const callOf = new Map(calls.filter(({ usage }) => usage).map((call) => [`${call.agent} ${call.session}`, call]));
  const conversations = (await listConversations(project))
    .map((conversation) => ({ conversation, call: callOf.get(`${conversation.agent} ${conversation.id}`) }))
    // Runs first and then the oldest, so that a copied call counts where it was made.
    .reverse()
    .sort((a, b) => Number(!a.call) - Number(!b.call));
  const counted = new Set<string>();
  const spenders: SpendSource[] = [];
  for (const { conversation, call } of conversations) {
    const { agent, updatedAt, path } = conversation;
    let records: UsageRecord[] | undefined;
    try {
      records = await (await requireAgent(agent).transcripts?.())?.usage?.(host, conversation);
    } catch (error) {
      host.warn(`Cannot count the tokens of ${path}: ${errorMessage(error)}`);
    }
    const uncounted = withoutRepeats(records ?? []).filter(({ id }) => !counted.has(`${agent} ${id}`));
    for (const { id } of uncounted) counted.add(`${agent} ${id}`);
    // The user may have gone on in a run's conversation.
    const usage = call ? uncounted.filter(({ at = '' }) => Date.parse(at) > Date.parse(call.endedAt ?? '')) : uncounted;
    if (call && usage.length === 0) continue;
    spenders.push({ agent, purpose: SESSION_PURPOSE, date: updatedAt.toISOString(), usage: records && usage });
  }
  return spenders;
}
