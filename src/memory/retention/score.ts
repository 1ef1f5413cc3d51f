import { appendJournal, type Project, readJournal } from '../../project/index.ts';
import { DAY_MS } from '../../util/index.ts';
import { isDurable, isRetired, outlastsAge } from '../records/types.ts';
import type { Summary } from '../store/document.ts';

const ACCESS_JOURNAL = 'accesses.jsonl';
const PIN_TAGS = new Set(['pinned', 'keep', 'important', 'critical']);
const BOOST_PER_ACCESS = 0.1;
const MAX_BOOST = 2;
const IMMUNE_FLOOR = 0.5;
const RECENT_ACCESS_DAYS = 7;

export type Zone = 'active' | 'stale' | 'archive-candidate';

export interface Retention {
  /** The score runs from 0 to 2. */
  score: number;
  zone: Zone;
  /** The reason why the record never expires. */
  immune?: 'durable' | 'pinned' | 'much-used';
  accesses: number;
  ageDays: number;
  retentionDays: number;
}

export const isPinned = ({ tags }: Summary): boolean => tags.some((tag) => PIN_TAGS.has(tag.toLowerCase()));

/** Only reading a record whole counts. Were a search hit to count, each search would change the next. */
export function countAccesses(project: Project, ids: string[]): void {
  const date = project.host.now().toISOString();
  const accesses = ids.map((id) => ({ id, date }));
  appendJournal(project, ACCESS_JOURNAL, accesses);
}

function readAccesses(project: Project): Map<unknown, { count: number; last: number }> {
  const accesses = new Map<unknown, { count: number; last: number }>();
  for (const { id, date } of readJournal(project, ACCESS_JOURNAL)) {
    accesses.set(id, { count: (accesses.get(id)?.count ?? 0) + 1, last: Date.parse(String(date)) });
  }
  return accesses;
}

/** Rates files as of now: importance × e^(−age / retention) × access boost. */
export function retentionRater(project: Project): (summary: Summary) => Retention {
  const { retentionDays: days, immuneAfterAccesses } = project.settings.memory;
  const now = project.host.now().getTime();
  const accesses = readAccesses(project);
  const periodFor = (importance: number): number =>
    importance >= 9 ? days.critical : importance >= 7 ? days.high : importance >= 4 ? days.medium : days.low;
  const immunityOf = (summary: Summary, count: number): Retention['immune'] => {
    if (isDurable(summary.type) || (summary.rule && !isRetired(summary.status))) return 'durable';
    if (isPinned(summary)) return 'pinned';
    return count >= immuneAfterAccesses ? 'much-used' : undefined;
  };
  return (summary) => {
    const { count = 0, last = 0 } = accesses.get(summary.id) ?? {};
    // A file without a date has no age, and so never expires.
    const ageDays = summary.date ? Math.max(0, now - Date.parse(summary.date)) / DAY_MS : 0;
    const retentionDays = periodFor(summary.importance);
    const immune = immunityOf(summary, count);
    const boost = Math.min(MAX_BOOST, 1 + BOOST_PER_ACCESS * count);
    const decayed = (summary.importance / 10) * Math.exp(-ageDays / retentionDays) * boost;
    const isActive = immune || now - last <= RECENT_ACCESS_DAYS * DAY_MS || ageDays <= retentionDays / 2;
    // The archive is on one machine, so teammates would lose what goes there.
    const isKept = ageDays <= retentionDays || outlastsAge(summary.type, summary.status);
    const zone = isActive ? 'active' : isKept ? 'stale' : 'archive-candidate';
    const score = immune ? Math.max(IMMUNE_FLOOR, decayed) : decayed;
    return { score, zone, immune, accesses: count, ageDays, retentionDays };
  };
}
