import { type Project, readJournal, rewriteJournal } from '../project/index.ts';

const JOURNAL = 'hooks/arrival.jsonl';
/** The user may need this long to sign in and trust the folder. */
const EXPECTED_FOR_MS = 10 * 60_000;

/**
 * Notes that an agent is being started on a handoff, since its start hook runs before the prompt can be seen.
 * A variable would not do: an agent's daemon or app does not have the environment of the command that calls it.
 */
export function expectArrival(project: Project, agent: string): void {
  rewriteJournal(project, JOURNAL, [{ agent, until: project.host.now().getTime() + EXPECTED_FOR_MS }]);
}

/** Returns true only for the first call after `expectArrival`. */
export function takeArrival(project: Project, agent: string): boolean {
  const [arrival] = readJournal(project, JOURNAL);
  if (arrival?.agent !== agent) return false;
  rewriteJournal(project, JOURNAL, []);
  return Number(arrival.until) > project.host.now().getTime();
}
