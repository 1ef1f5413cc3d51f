import { parseDate } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { DAY_MS, UserError } from '../../util/index.ts';
import { projectFile } from '../records/fields.ts';
import { checkImportance, checkType, RECORD_TYPES } from '../records/types.ts';
import type { Summary } from '../store/document.ts';
import { KINDS } from '../store/layout.ts';
import type { Catalog } from './catalog.ts';

export interface Filters {
  /** A file must have one of these: a record's type, or a kind such as `handoff`, `page` or `record`. */
  type?: string | string[];
  /** A file must have all of these tags. */
  tags?: string[];
  /** A file, the end of its path, or a folder above it. */
  file?: string;
  agent?: string;
  /** A date, or an age such as `7d`. Both ends are included. */
  since?: string;
  until?: string;
  minImportance?: number;
  includeSuperseded?: boolean;
}

const UNIT_DAYS: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30, y: 365 };

function moment(text: string, now: Date, edge: 'start' | 'end'): string {
  const [, count, unit = ''] = /^(\d{1,4}) ?([hdwmy])$/i.exec(text.trim()) ?? [];
  const days = Number(count) * (UNIT_DAYS[unit.toLowerCase()] ?? 0);
  if (count) return new Date(Math.max(0, now.getTime() - days * DAY_MS)).toISOString();
  const date = parseDate(text.trim());
  if (!date) throw new UserError(`"${text}" is not a date.`, 'Write it as 2026-03-31, or as an age: 12h, 7d, 2w, 6m.');
  return new Date(date.getTime() + (edge === 'start' ? 0 : text.includes(':') ? 999 : DAY_MS - 1)).toISOString();
}

export function citesFile(files: string[], wanted: string): boolean {
  return files.some((cited) => {
    const path = `/${wanted.includes('#') ? cited : cited.split('#')[0]}`;
    return path.endsWith(`/${wanted}`) || path.startsWith(`/${wanted}/`) || `/${wanted}`.endsWith(path);
  });
}

/** The test that a file must pass. Refuses a filter that makes no sense. */
export function filterBy(project: Project, catalog: Catalog, filters: Filters): (summary: Summary) => boolean {
  const names = [filters.type ?? []].flat().flatMap((list) => list.split(','));
  const types = names.map((name): string => checkType(name, [...RECORD_TYPES, ...KINDS]));
  const tags = (filters.tags ?? []).map((tag) => tag.toLowerCase());
  const file = filters.file && projectFile(project, filters.file);
  const agent = filters.agent?.toLowerCase();
  const since = filters.since && moment(filters.since, project.host.now(), 'start');
  const until = filters.until && moment(filters.until, project.host.now(), 'end');
  const minImportance = checkImportance(filters.minImportance ?? 1);
  return (summary) =>
    (filters.includeSuperseded || catalog.isCurrent(summary)) &&
    (types.length === 0 || types.includes(summary.type) || types.includes(summary.kind)) &&
    tags.every((tag) => summary.tags.some((own) => own.toLowerCase() === tag)) &&
    (!file || citesFile(summary.files, file)) &&
    (!agent || summary.by?.toLowerCase() === agent) &&
    (!since || (summary.date ?? '') >= since) &&
    (!until || (summary.date !== undefined && summary.date <= until)) &&
    summary.importance >= minImportance;
}
