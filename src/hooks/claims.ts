import { appendJournal, journalBytes, type Project, readJournal, rewriteJournal } from '../project/index.ts';
import { shortHash } from '../util/index.ts';

// Appends to one file have an order that every process sees, which settles who was first without a lock.
const JOURNAL = 'hooks/claims.jsonl';
const MAX_JOURNAL_BYTES = 64 * 1024;
/** An agent runs its hooks for one event within this time of one another. */
const SAME_EVENT_SECONDS = 15;

interface Claim {
  key: string;
  until: number;
  by: string;
  nonce: number;
}

const keyOf = (subject: string): string => shortHash(subject, 24);

function liveClaims(project: Project): Claim[] {
  const now = project.host.now().getTime();
  return readJournal(project, JOURNAL).flatMap(({ key, until, by, nonce }) =>
    Number(until) > now ? { key: String(key), until: Number(until), by: String(by), nonce: Number(nonce) } : [],
  );
}

/** Claims a key, and returns the owners of the earlier claims on it that have not expired. */
function claim(project: Project, key: string, seconds: number, by = ''): string[] {
  if (journalBytes(project, JOURNAL) > MAX_JOURNAL_BYTES) rewriteJournal(project, JOURNAL, liveClaims(project));
  const mine: Claim = { key, by, until: project.host.now().getTime() + seconds * 1000, nonce: Math.random() };
  appendJournal(project, JOURNAL, [mine]);
  const rivals = liveClaims(project).filter((other) => other.key === key);
  const place = rivals.findIndex(({ nonce }) => nonce === mine.nonce);
  return rivals.slice(0, Math.max(0, place)).map((other) => other.by);
}

/** True for the one process that may act on this subject now. All others are refused until the time is up. */
export function startCooldown(project: Project, subject: string, seconds: number): boolean {
  if (seconds === 0) return true;
  const key = keyOf(subject);
  return !liveClaims(project).some((other) => other.key === key) && claim(project, key, seconds).length === 0;
}

/** True when this event has already arrived on another channel. A repeat on the same channel is a new event. */
export function isEcho(project: Project, event: string, channel: string): boolean {
  const channels = claim(project, keyOf(event), SAME_EVENT_SECONDS, channel);
  const countOf = (wanted: string): number => channels.filter((other) => other === wanted).length;
  return channels.some((other) => countOf(other) > countOf(channel));
}
