import { statSync } from 'node:fs';
import type { Conversation } from '../agents/index.ts';
import { type KeptHeader, keyOf, listConversations } from '../handoff/index.ts';
import { type Project, projectFolders } from '../project/index.ts';
import type { MachineSettings } from '../settings/index.ts';
import { DAY_MS, MEBIBYTE, memoize, uniqueBy } from '../util/index.ts';
import { type Past, summaryOf } from './catalog.ts';

/** Matches a file that holds one conversation. A database's size and time say nothing about any one of them. */
const OWN_FILE = /\.jsonl?(?:\.zst)?$/;
const USUAL_BYTES = MEBIBYTE / 4;
/** A search with a deadline has time for about this many transcripts, and opening thousands would use it all. */
const HURRIED_COUNT = 200;

export type Limits = MachineSettings['keep'];

export function fileState(path: string): { stamp: string; bytes: number; changedAt: number } {
  const stats = OWN_FILE.test(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats) return { stamp: '', bytes: USUAL_BYTES, changedAt: 0 };
  return { stamp: `${stats.size}-${stats.mtimeMs}`, bytes: stats.size, changedAt: stats.mtimeMs };
}

export const oldestKept = ({ host }: Project, { historyDays }: Limits): number =>
  historyDays > 0 ? host.now().getTime() - historyDays * DAY_MS : 0;

export function isSameState(kept: Pick<KeptHeader, 'transcript' | 'updatedAt'>, now: Conversation): boolean {
  const { path, stamp } = kept.transcript;
  return path === now.path && stamp === fileState(path).stamp && kept.updatedAt === now.updatedAt.toISOString();
}

/**
 * The conversations that the agents have and the index lacks, or has an earlier state of. The newest comes first.
 * `unlisted` are the older transcripts that a search with a deadline did not open.
 */
export async function changedConversations(
  past: Past,
  limits: Limits,
): Promise<{ changed: Conversation[]; unlisted: string[] }> {
  const { project } = past;
  const known = past
    .ask(({ entries }) => entries.map(summaryOf))
    .filter(({ overLimit = limits.historyMebibytes }) => overLimit === limits.historyMebibytes);
  const stamps = new Map(known.map(({ transcript }) => [transcript.path, transcript.stamp]));
  const byKey = new Map(known.map((summary) => [summary.id, summary]));
  const stateOf = memoize(fileState);
  const oldest = oldestKept(project, limits);
  const isRead = (path: string): boolean => Boolean(stamps.get(path)) && stamps.get(path) === stateOf(path).stamp;

  const isChanged = (conversation: Conversation): boolean => {
    const { agent, id, path, updatedAt, isImport } = conversation;
    if (past.forgotten.has(keyOf(agent, id)) || isImport || updatedAt.getTime() < oldest) return false;
    const { transcript, date = '' } = byKey.get(keyOf(agent, id)) ?? {};
    // A second store can hold an older file of the same conversation.
    if (transcript && transcript.path !== path && isRead(transcript.path)) return updatedAt.toISOString() > date;
    return !transcript || !isSameState({ transcript, updatedAt: date }, conversation);
  };
  const list = async (opens: (path: string) => boolean): Promise<Conversation[]> => {
    const skips = (path: string): boolean => isRead(path) || !opens(path);
    const listed = await listConversations(project, past.agents, { ...projectFolders(project), skips });
    return uniqueBy(listed, ({ agent, id }) => agent + id).filter(isChanged);
  };

  const most = past.deadline === Infinity ? Infinity : HURRIED_COUNT;
  const unread: string[] = [];
  const changed = await list((path) => unread.push(path) <= most);
  if (unread.length <= most) return { changed, unlisted: [] };
  unread.sort((a, b) => stateOf(b).changedAt - stateOf(a).changedAt);
  // Some files turn out to be no conversation of this project, so more are opened until there are enough.
  for (let count = most; ; count *= 4) {
    const newest = new Set(unread.slice(0, count));
    const found = await list((path) => newest.has(path));
    if (found.length >= most / 2 || count >= unread.length) return { changed: found, unlisted: unread.slice(count) };
  }
}
