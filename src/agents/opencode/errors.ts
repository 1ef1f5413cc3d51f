import { isObject } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import { asDate, asNumber, asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { type Message, timeOf } from './messages.ts';

/** Version 1 has `{name, data: {statusCode, …}}`, and version 2 `{type, status, …}`. */
export function failureOf(error: Json, atMs: number | undefined): Failure {
  const details = { ...error, ...asObject(error.data) };
  const kind = stringOf(error.name ?? error.type);
  const message = asString(details.message) ?? kind;
  const reason = /auth/i.test(kind)
    ? 'signed_out'
    : failureReason(`${kind} ${message}`, asNumber(details.statusCode ?? details.status));
  const waitMs =
    asNumber(details.retryAfterMs) ??
    Number.parseFloat(stringOf(asObject(details.responseHeaders)['retry-after'])) * 1000;
  return { reason, message, resetsAt: reason === 'usage_limit' && atMs ? asDate(atMs + waitMs) : undefined };
}

/** The error that ended a request, or the one that it was still waiting out. */
export function failureOfMessage(message: Message): (Failure & { retryAt?: Date }) | undefined {
  const { error, retry, finish } = message.data;
  if (isObject(error) && !isAbort(error)) return failureOf(error, timeOf(message));
  const retried = asObject(retry).error;
  const wasAnswered = finish === 'stop' || finish === 'tool-calls';
  if (!isObject(retried) || wasAnswered) return undefined;
  return { ...failureOf(retried, message.createdMs), retryAt: asDate(asObject(retry).at) };
}

export function isAbort(error: Json): boolean {
  return /abort|interrupt/i.test(stringOf(error.name ?? error.type));
}
