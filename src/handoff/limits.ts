import { join } from 'node:path';
import { type Agent, type Allowance, type ConversationEvent, parseObject, type UsageWindow } from '../agents/index.ts';
import { rememberedLimit } from '../ledger/index.ts';
import { listJournals, type Project, projectFolders } from '../project/index.ts';
import {
  clockTime,
  errorMessage,
  type Host,
  OWNER_ONLY,
  readText,
  replaceFile,
  shortHash,
  stateFolder,
  withoutWarnings,
} from '../util/index.ts';
import { ROLLING_FOLDER, readRollingFile } from './rolling/journal.ts';

export interface Limit {
  limitedUntil?: string;
  /** The agent gave no reset time, so `limitedUntil` is the end of the cooldown. */
  limitIsEstimate?: true;
  usedPercent?: number;
}

/** The highest percentage used among the windows that have not reset. */
export function usedPercentOf(windows: UsageWindow[], now: Date): number | undefined {
  const open = windows.filter(({ resetsAt }) => !resetsAt || resetsAt > now);
  return open.length > 0 ? Math.max(...open.map(({ usedPercent }) => usedPercent)) : undefined;
}

/** An allowance belongs to the account, and each account of an agent has a store of its own. */
async function windowsFile(host: Host, agent: Agent): Promise<string> {
  const store = (await agent.transcripts?.())?.locations(host)[0] ?? '';
  return join(stateFolder(host), 'allowances', `${agent.id}-${shortHash(store, 8)}.json`);
}

/** Saves the usage windows of an agent that reports them only while it runs. Never throws. */
export async function rememberWindows(host: Host, agent: Agent, windows: UsageWindow[]): Promise<void> {
  await windowsFile(host, agent)
    .then((path) => replaceFile(path, JSON.stringify({ windows }), OWNER_ONLY))
    .catch(() => {});
}

async function rememberedPercent(host: Host, agent: Agent): Promise<number | undefined> {
  const { windows } = parseObject(readText(await windowsFile(host, agent)) ?? '') ?? {};
  const stored = (Array.isArray(windows) ? windows : []).map((window) => ({
    usedPercent: Number(window?.usedPercent) || 0,
    resetsAt: new Date(window?.resetsAt),
  }));
  return usedPercentOf(stored, host.now());
}

/** The allowance that a conversation's last step shows, if that step ends a turn. */
function allowanceAt(last: ConversationEvent | undefined, date: Date, now: Date): Allowance {
  if (last?.kind !== 'stop') return {};
  const lastCallAt = last.at ? new Date(last.at) : date;
  if (last.resetsAt) return { lastCallAt, limitedUntil: last.resetsAt > now ? last.resetsAt : undefined };
  return { lastCallAt, hasOpenLimit: last.endedBy === 'usage_limit' };
}

/** Uses the agent's own usage data, or if it keeps none, its last conversation here if that was after `since`. */
async function byTranscripts(project: Project, agent: Agent, since: number): Promise<Allowance> {
  const { host } = project;
  const transcripts = await agent.transcripts?.();
  if (!transcripts || transcripts.allowance) return (await transcripts?.allowance?.(host)) ?? {};
  const quiet = withoutWarnings(host);
  const [latest] = (await transcripts.list(quiet, projectFolders(project)))
    .filter(({ updatedAt }) => updatedAt.getTime() > since)
    .sort((a, b) => b.updatedAt.getTime() - a.updatedAt.getTime());
  if (!latest) return {};
  let last: ConversationEvent | undefined;
  await transcripts.read(quiet, latest, (event) => {
    if (event.kind !== 'edit') last = event;
  });
  return allowanceAt(last, latest.updatedAt, host.now());
}

/** A hook may have reported a limit that no transcript shows. */
function byHooks(project: Project, agent: Agent, since: number): Allowance {
  for (const { name, changedAt } of listJournals(project, ROLLING_FOLDER)) {
    if (changedAt <= since) break;
    const checkpoint = name.startsWith(`${agent.id}-`) ? readRollingFile(project, name) : undefined;
    if (checkpoint?.agent === agent.id && checkpoint.steps.length > 0)
      return allowanceAt(checkpoint.steps.at(-1), new Date(changedAt), project.host.now());
  }
  return {};
}

/**
 * The limit that an agent is at, by its transcripts, its hooks or mixai's last run of it.
 * One with no reset time is taken to last for the cooldown.
 */
export async function limitOf(project: Project, agent: Agent): Promise<Limit> {
  const { host, settings } = project;
  const cooldown = settings.routing.cooldownMinutes * 60_000;
  const since = host.now().getTime() - cooldown;
  const read = await byTranscripts(project, agent, since).catch((error): Allowance => {
    host.warn(`Cannot tell whether ${agent.name} is at a limit: ${errorMessage(error)}`);
    return {};
  });
  const usedPercent = read.usedPercent ?? (await rememberedPercent(host, agent).catch(() => undefined));
  const fromHooks = byHooks(project, agent, since);
  const timeOf = ({ lastCallAt }: Allowance): number => lastCallAt?.getTime() ?? 0;
  // A transcript that also shows the limit has more detail than the later hook, so it wins.
  const last = !read.limitedUntil && timeOf(fromHooks) > timeOf(read) ? fromHooks : read;
  if (last.limitedUntil) return { limitedUntil: last.limitedUntil.toISOString(), usedPercent };
  const isCooling = last.hasOpenLimit && timeOf(last) > since;
  const limit =
    rememberedLimit(project, agent.id) ??
    (isCooling ? { until: new Date(timeOf(last) + cooldown), isEstimate: true } : undefined);
  return { limitedUntil: limit?.until.toISOString(), limitIsEstimate: limit?.isEstimate || undefined, usedPercent };
}

/** The limit in a few words, if there is one. */
export function describeLimit({ limitedUntil, limitIsEstimate }: Limit, now: Date): string | undefined {
  return limitedUntil && `limited until ${limitIsEstimate ? 'about ' : ''}${clockTime(limitedUntil, now)}`;
}
