import { appendJournal, type Project, readJournal } from '../project/index.ts';

const JOURNAL = 'ledger/calls.jsonl';

/** The purpose of a task that the user gave. Every other purpose is mixai's own upkeep. */
export const USER_PURPOSE = 'run';

/** One model's tokens, as the vendor counted them. The four kinds never overlap, and what is unknown is left out. */
export interface Usage {
  model?: string;
  /** The count leaves out what was read from or written to the cache, which most vendors include. */
  inputTokens: number;
  /** The count includes reasoning tokens. */
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that is kept for an hour, which costs more. */
  cacheWrite1hTokens?: number;
  /** The tier of a call that was not served at the standard price: `fast`, or the vendor's own name. */
  tier?: string;
  /** True when it adds up several calls, so that the length of their prompts is unknown. */
  isSum?: boolean;
  /** The cost is only what the agent reports, and never comes from a price list. */
  costUsd?: number;
}

/** One start of an agent by mixai. It holds no prompt and no answer. */
export interface ModelCall {
  id: string;
  date: string;
  agent: string;
  purpose: string;
  /** The agent's id for the conversation. */
  session?: string;
  /** The model that was asked for, if any. */
  model?: string;
  branch?: string;
  /** The remaining fields are missing while the call runs, and for good if mixai was killed. */
  endedAt?: string;
  outcome?: string;
  resetsAt?: string;
  /** Missing when the agent did not say. */
  usage?: Usage[];
}

/** Records a call, or an update to it. The last line with an id wins. */
export function recordCall(project: Project, call: ModelCall): void {
  appendJournal(project, JOURNAL, [call]);
}

const isDate = (value: unknown): boolean => typeof value === 'string' && !Number.isNaN(Date.parse(value));
const isAmount = (value: unknown): boolean => typeof value === 'number' && value >= 0;

function isUsage(value: unknown): boolean {
  const { model = '', inputTokens, outputTokens, ...rest } = (value ?? {}) as Partial<Usage>;
  const { cacheReadTokens = 0, cacheWriteTokens = 0, cacheWrite1hTokens = 0, costUsd = 0 } = rest;
  const amounts = [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cacheWrite1hTokens, costUsd];
  return typeof model === 'string' && amounts.every(isAmount);
}

function isCall(entry: Record<string, unknown>): entry is Record<string, unknown> & ModelCall {
  const { id, agent, purpose, model = '', branch = '', date, endedAt = date, resetsAt = date, usage = [] } = entry;
  return (
    [id, agent, purpose, model, branch].every((text) => typeof text === 'string') &&
    [date, endedAt, resetsAt].every(isDate) &&
    Array.isArray(usage) &&
    usage.every(isUsage)
  );
}

/** The project's calls, in the order in which they began. */
export function readCalls(project: Project): ModelCall[] {
  const calls = readJournal(project, JOURNAL).filter(isCall);
  return [...new Map(calls.map((call) => [call.id, call])).values()];
}

/** The limit that an agent's last call ran into, while it lasts. Without a reset time, the cooldown is the estimate. */
export function rememberedLimit(project: Project, agent: string): { until: Date; isEstimate: boolean } | undefined {
  const last = readCalls(project).findLast(
    (call) => call.agent === agent && (call.outcome === 'usage_limit' || call.outcome === 'completed'),
  );
  if (last?.outcome !== 'usage_limit') return undefined;
  const cooledDown = Date.parse(last.endedAt ?? last.date) + project.settings.routing.cooldownMinutes * 60_000;
  const until = new Date(last.resetsAt ?? cooledDown);
  return until > project.host.now() ? { until, isEstimate: last.resetsAt === undefined } : undefined;
}
