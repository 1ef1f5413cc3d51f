import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import type { Ending } from '../conversation.ts';
import { type Failure, failureReason } from '../failures.ts';
import { allowanceAfter, endingAfter } from '../reading/endings.ts';
import { asDate, asString, type Json, textOf } from '../reading/json.ts';
import { chatsIn } from '../reading/listing.ts';
import { latestRecord } from '../reading/newest.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { chatFolders } from './store.ts';

const API_ERROR = '[API Error: ';

/** Parses Gemini CLI's error text. The advice after the bracket is the same for every 429, and so identifies one. */
export function failureOf(text: string, at: Date | string | undefined): Failure {
  const end = text.startsWith(API_ERROR) ? text.lastIndexOf(']') : -1;
  const message = end < 0 ? text : text.slice(API_ERROR.length, end);
  const reason = /exhausted/i.test(message) ? 'usage_limit' : failureReason(text);
  return { reason, message, resetsAt: reason === 'usage_limit' ? resetInMessage(message, at) : undefined };
}

/** How a message of type `error` ended the turn. The UI records other errors too, such as a mistyped command. */
export function endingOfError({ content, timestamp }: Json): Ending | undefined {
  if (!textOf(content).startsWith(API_ERROR)) return undefined;
  return endingAfter(failureOf(textOf(content), asString(timestamp)));
}

/** A limit belongs to the account, so the last reply in any project shows it. An imported reply has no model. */
export async function allowance(host: Host): Promise<Allowance> {
  const paths = chatFolders(host).flatMap(({ folder }) => chatsIn(folder));
  const isReply = (record: Json): boolean =>
    record.type === 'error' ? endingOfError(record) !== undefined : record.type === 'gemini' && 'model' in record;
  const latest = latestRecord(host, paths, isReply);
  const failure = latest?.type === 'error' ? endingOfError(latest) : undefined;
  return allowanceAfter(asDate(latest?.timestamp), failure, host.now());
}
