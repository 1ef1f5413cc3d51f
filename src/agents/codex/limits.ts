import { type Host, isObject } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import type { Ending } from '../conversation.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asObject, asString, fromEpochSeconds, type Json } from '../reading/json.ts';
import { latestRecord } from '../reading/newest.ts';
import type { UsageWindow } from '../relay.ts';
import { agentWords, isImportedTurn } from './messages.ts';
import { rolloutFiles } from './store.ts';

/** The five-hour and weekly windows of a `token_count` record. */
function windowsOf(rateLimits: Json): UsageWindow[] {
  return [rateLimits.primary, rateLimits.secondary].filter(isObject).map((window) => ({
    usedPercent: asNumber(window.used_percent) ?? 0,
    resetsAt: fromEpochSeconds(window.resets_at),
  }));
}

/** Work can go on only when every full window has reset. */
function resetOfFullWindows(windows: UsageWindow[]): Date | undefined {
  const resets = windows.flatMap(({ usedPercent, resetsAt }) => (usedPercent >= 100 && resetsAt ? [resetsAt] : []));
  return resets.sort((a, b) => b.getTime() - a.getTime())[0];
}

/** How an error ended the turn. `rateLimits` is from the last `token_count`, the only record with the reset time. */
export function endingOfError(error: Json, rateLimits: Json): Ending {
  const info = error.codex_error_info;
  const isLimit =
    info === 'usage_limit_exceeded' ||
    Object.values(asObject(info)).some((detail) => asObject(detail).http_status_code === 429);
  return {
    endedBy: isLimit ? 'usage_limit' : 'error',
    message: asString(error.message),
    resetsAt: isLimit ? resetOfFullWindows(windowsOf(rateLimits)) : undefined,
  };
}

/** A limit belongs to the account, so the last report in any project shows its state. */
export async function allowance(host: Host): Promise<Allowance> {
  const paths = rolloutFiles(host).filter((path) => path.endsWith('.jsonl'));
  const latest = latestRecord(host, paths, (record) => isObject(asObject(record.payload).rate_limits));
  const rateLimits = asObject(asObject(latest?.payload).rate_limits);
  const outcome = latestRecord(host, paths, isOutcome);
  const payload = asObject(outcome?.payload);
  const error = payload.type === 'error' ? payload : payload.error;
  const failure = isObject(error) ? endingOfError(error, rateLimits) : undefined;
  return { ...allowanceAfter(asDate(outcome?.timestamp), failure, host.now()), ...allowanceOf(rateLimits, host.now()) };
}

/** An older turn that failed still ends with a plain `task_complete`, which then has no reply. */
function isOutcome(record: Json): boolean {
  const { type, error, last_agent_message: reply, turn_id: turn } = asObject(record.payload);
  if (record.type !== 'event_msg' || isImportedTurn(turn)) return false;
  return (
    type === 'error' ||
    (type === 'task_complete' ? Boolean(error ?? reply) : Boolean(agentWords(asObject(record.payload))))
  );
}

export function allowanceOf(rateLimits: Json, now: Date): Allowance {
  const windows = windowsOf(rateLimits).filter(({ resetsAt }) => resetsAt && resetsAt > now);
  if (windows.length === 0) return {};
  return {
    limitedUntil: resetOfFullWindows(windows),
    usedPercent: Math.max(...windows.map(({ usedPercent }) => usedPercent)),
  };
}
