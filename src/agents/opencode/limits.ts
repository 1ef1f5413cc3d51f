import type { Host } from '../../util/index.ts';
import type { Allowance } from '../agent.ts';
import type { Failure } from '../failures.ts';
import { allowanceAfter } from '../reading/endings.ts';
import { asDate, asNumber, asObject } from '../reading/json.ts';
import { failureOf, failureOfMessage } from './errors.ts';
import { allSessions, lastReplyOf, timeOf } from './messages.ts';
import { readStore, storeInUse } from './store.ts';
import { OPENCODE, type Variant } from './variant.ts';

/** The request that a session is waiting to repeat, as version 2 stores it. */
export async function pendingRetry(host: Host, id: string): Promise<{ failure: Failure; atMs: number } | undefined> {
  const [reply] = await readStore(storeInUse(OPENCODE, host), (query) =>
    allSessions(query).flatMap((session) => (session.id === id && lastReplyOf(query, session)) || []),
  );
  const { at, error } = asObject(reply?.data.retry);
  const atMs = asNumber(at);
  if (!atMs || atMs < host.now().getTime()) return undefined;
  return { failure: failureOf(asObject(error), reply?.createdMs), atMs };
}

/** The last reply in any project tells of the provider in use. */
export async function allowance(variant: Variant, host: Host): Promise<Allowance> {
  const [reply] = await readStore(storeInUse(variant, host), (query) => {
    const [newest] = allSessions(query).sort((a, b) => b.updatedMs - a.updatedMs);
    return [(newest && lastReplyOf(query, newest)) ?? []].flat();
  });
  const failure = reply && failureOfMessage(reply);
  return allowanceAfter(asDate(reply && timeOf(reply)), failure, host.now());
}
