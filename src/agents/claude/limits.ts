import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asObject, type Json } from '../reading/json.ts';
import { latestRecord } from '../reading/newest.ts';
import { pathsIn } from '../reading/places.ts';
import { endingOfError } from './rows.ts';
import { projectsFolder, transcriptsIn } from './store.ts';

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
