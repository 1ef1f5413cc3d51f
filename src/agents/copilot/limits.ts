import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import { type Failure, type FailureReason, failureReason } from '../failures.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asObject, asString, type Json, lookUp, stringOf } from '../reading/json.ts';
import { latestRecord } from '../reading/newest.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { eventFiles } from './store.ts';

const REASONS: Record<string, FailureReason> = {
  rate_limit: 'usage_limit',
  quota: 'usage_limit',
  authentication: 'signed_out',
};

/** A `session.error` event. It has no field for the reset time, but GitHub's message may name the wait. */
export function failureOf(event: Json): Failure {
  const { errorType, statusCode, message: text } = asObject(event.data);
  const message = asString(text) ?? stringOf(errorType);
  const reason = lookUp(REASONS, errorType) ?? failureReason(message, asNumber(statusCode));
  const resetsAt = reason === 'usage_limit' ? resetInMessage(message, asString(event.timestamp)) : undefined;
  return { reason, message, resetsAt };
}

/** A limit belongs to the account, so the last model call in any project shows its state. */
export async function allowance(host: Host): Promise<Allowance> {
  const isOutcome = ({ type }: Json): boolean => type === 'session.error' || type === 'session.usage_record';
  const latest = latestRecord(host, eventFiles(host), isOutcome);
  const failure = latest?.type === 'session.error' ? failureOf(latest) : undefined;
  return allowanceAfter(asDate(latest?.timestamp), failure, host.now());
}
