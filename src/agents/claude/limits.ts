import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import type { Ending } from '../conversation.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asObject, fromEpochSeconds, type Json, textOf } from '../reading/json.ts';
import { latestRecord } from '../reading/newest.ts';
import { pathsIn } from '../reading/places.ts';
import { projectsFolder, transcriptsIn } from './store.ts';

/** How an `isApiErrorMessage` row ended the turn. The wording changes between versions; the fields do not. */
export function endingOfError(row: Json): Ending {
  const isLimit = row.error === 'rate_limit' || row.error === 'billing_error' || row.apiErrorStatus === 429;
  return {
    endedBy: isLimit ? 'usage_limit' : 'error',
    message: textOf(asObject(row.message).content),
    resetsAt: isLimit ? fromEpochSeconds(asObject(row.quotaLimits).resetsAt) : undefined,
  };
}

/** A limit belongs to the account, so the last reply in any project shows its state. */
export async function allowance(host: Host): Promise<Allowance> {
  const paths = pathsIn(projectsFolder(host)).flatMap(transcriptsIn);
  const latest = latestRecord(host, paths, isReply);
  const failure = latest?.isApiErrorMessage ? endingOfError(latest) : undefined;
  return allowanceAfter(asDate(latest?.timestamp), failure, host.now());
}

function isReply(row: Json): boolean {
  if (row.type !== 'assistant' || row.importedBy) return false;
  return row.isApiErrorMessage === true || asObject(row.message).model !== '<synthetic>';
}
