import { existsSync } from 'node:fs';
import { type Failure, failureReason } from '../failures.ts';
import { asDate, asNumber, asObject, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { readLinesBackwards } from '../reading/lines.ts';
import { TAIL_BYTES } from '../reading/newest.ts';
import { resetInMessage } from '../reading/reset-time.ts';

/** Qwen Code stores the outcome of each request, and of each retry, as an event of its telemetry. */
export const telemetryIn = ({ systemPayload }: Json): Json => asObject(asObject(systemPayload).uiEvent);

/** How a request failed, if the record is that of the main conversation's failed request. */
export function failureIn(record: Json): (Failure & { at?: Date }) | undefined {
  const event = telemetryIn(record);
  if (!stringOf(event['event.name']).endsWith('api_error') || event.subagent_name) return undefined;
  const [message, at] = [asString(event.error_message) || 'The request failed.', asDate(record.timestamp)];
  const reason = failureReason(message, asNumber(event.status_code));
  return { reason, message, at, resetsAt: reason === 'usage_limit' ? resetInMessage(message, at) : undefined };
}

/** The requests that have failed since anything was last said, the latest first. */
export function lastFailures(path: string): (Failure & { at?: Date })[] {
  const failures = [];
  for (const line of existsSync(path) ? readLinesBackwards(path, TAIL_BYTES) : []) {
    const record = parseObject(line) ?? {};
    if (record.message) break;
    failures.push(failureIn(record) ?? []);
  }
  return failures.flat();
}
