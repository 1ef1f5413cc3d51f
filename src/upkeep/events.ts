import {
  browseMemory,
  checkRecords,
  driftLine,
  listRecords,
  type MemoryRecord,
  type NewRecord,
  saveRecord,
} from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { clip, DAY_MS, joinLines, plural } from '../util/index.ts';

export const EVENT_TYPES = ['decision', 'note', 'risk', 'todo'] as const;

export interface LogEntry extends Pick<NewRecord, 'text' | 'files' | 'status' | 'supersedes'> {
  type?: (typeof EVENT_TYPES)[number];
  /** Who or what it came from: an agent, a meeting. */
  source?: string;
}

type EventField = 'id' | 'path' | 'type' | 'date' | 'title' | 'files' | 'by' | 'status' | 'supersededBy' | 'drift';
type TimelineEvent = Pick<MemoryRecord, EventField> & { text: string };

export interface Timeline {
  /** Newest first. */
  events: TimelineEvent[];
  /** How many pass the filters, before the limit. */
  total: number;
}

/** An event is an ordinary record. A record's `source` is a key for importers, so an event's source goes in `by`. */
export function logEvent(
  project: Project,
  { source, ...entry }: LogEntry,
  save = saveRecord,
): ReturnType<typeof saveRecord> {
  return save(project, { ...entry, by: source });
}

export async function readTimeline(
  project: Project,
  { limit, ...filters }: { type?: string[]; since?: string; file?: string; limit?: number },
): Promise<Timeline> {
  const records = listRecords(project, filters).filter(({ place }) => place !== 'inbox');
  const events = (await checkRecords(project, records.slice(0, limit))).map(
    ({ id, path, type, date, title, body, files, by, status, supersededBy, drift }) => {
      return { id, path, type, date, title, text: body || title, files, by, status, supersededBy, drift };
    },
  );
  return { events, total: records.length };
}

export function renderEvents({ events, total }: Timeline): string {
  if (total === 0) return 'No events. Log one with: mixai log "…"';
  const width = events.reduce((widest, { type }) => Math.max(widest, type.length), 0);
  const lines = events.map(({ id, date, type, title, files, status, supersededBy, drift }) => {
    const notes = [supersededBy ? 'superseded' : status, ...files.slice(0, 3)].filter(Boolean).join(', ');
    const day = (date ?? '').slice(0, 10).padEnd(10);
    return `${day}  ${type.padEnd(width)}  ${clip(title, 120)}${notes && ` (${notes})`} [${id.slice(-4)}]${drift ? `\n  ${driftLine(drift)}` : ''}`;
  });
  const rest = total - events.length;
  return joinLines([...lines, rest > 0 && `${plural(rest, 'older event')} left out. Raise the limit, or filter.`]);
}

/** How many records and handoffs were saved in each of the last 24-hour spans, oldest first. */
export function recentActivity(project: Project, days: number): number[] {
  const now = project.host.now().getTime();
  const filters = { type: ['record', 'handoff'], since: `${days}d`, includeSuperseded: true };
  const ages = browseMemory(project, filters).records.map(({ date }) =>
    Math.floor((now - Date.parse(date ?? '')) / DAY_MS),
  );
  return Array.from({ length: days }, (_, day) => ages.filter((age) => age === days - 1 - day).length);
}
