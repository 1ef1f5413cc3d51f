import { agentOfClient } from '../../agents/index.ts';
import { parseDate } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { DAY_MS, foldCase, memoize, oneLine, splitLists, UserError } from '../../util/index.ts';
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
  /** A file's path, the end of its path, or a folder that contains it. */
  file?: string;
  agent?: string;
  /** A date, or an age such as `7d`. Both ends are included. */
  since?: string;
  until?: string;
  minImportance?: number;
  includeSuperseded?: boolean;
}

const UNIT_DAYS: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30, y: 365 };
const AGE =
  /^(?:(?:last|past|an?) ?(\d{1,4})?|-?(\d{1,4})) ?(h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?|ks?)?|m(?:onths?|o)?|y(?:ears?|rs?)?)(?: ago)?$/;
const DAYS_AGO = ['today', 'yesterday'];
const OTHER_TYPE_NAMES = new Map([
  ['adr', 'decision'],
  ['rule', 'constraint'],
  ['entitie', 'entity'],
  ['discoverie', 'discovery'],
]);

function moment(written: string, now: Date, edge: 'start' | 'end'): string {
  const text = oneLine(written).toLowerCase();
  const ago = (days: number): string => new Date(Math.max(0, now.getTime() - days * DAY_MS)).toISOString();
  const [, named, count = named ?? 1, unit] = AGE.exec(text) ?? [];
  if (unit) return ago(Number(count) * (UNIT_DAYS[unit.charAt(0)] ?? 0));
  // Dates are compared as ISO text, and "~" sorts after every day of a year or a month.
  if (/^\d{4}(?:-(?:0[1-9]|1[0-2]))?$/.test(text)) return edge === 'start' ? text : `${text}~`;
  const date = parseDate(DAYS_AGO.includes(text) ? ago(DAYS_AGO.indexOf(text)).slice(0, 10) : text);
  if (!date)
    throw new UserError(`"${written}" is not a date.`, 'Write it as 2026-03-31, or as an age: 12h, 7d, 2w, 6m.');
  return new Date(date.getTime() + (edge === 'start' ? 0 : text.includes(':') ? 999 : DAY_MS - 1)).toISOString();
}

/** Strips a pasted path of quotes, a line number, or a glob for all of a folder. */
const barePath = (text: string): string =>
  text
    .trim()
    .replace(/^["'`]+|["'`]+$/g, '')
    .replace(/(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?|(?:[/\\]\*\*?)+)$/, '');

export function citesFile(files: string[], given: string): boolean {
  const wanted = foldCase(given);
  return files.some((cited) => {
    const path = `/${foldCase(wanted.includes('#') ? cited : (cited.split('#')[0] ?? ''))}`;
    return `${path}/`.includes(`/${wanted}/`) || `/${wanted}`.endsWith(path);
  });
}

/** `#Rate limit`, `rate-limit` and `rate_limit` are one tag. */
const tagKey = (tag: string): string => foldCase(tag.trim()).replace(/^#|[\s_-]+/g, '');
const hasTags = ({ tags }: Summary, list: string): boolean =>
  [[list], splitLists([list], ',')].some((wanted) => wanted.every((key) => tags.some((own) => tagKey(own) === key)));
const agentKey = memoize(
  (name: string): string => agentOfClient(oneLine(name).replace(/[ _]/g, '-'))?.id ?? tagKey(name),
);

function typeNamed(name: string): string {
  const usual = OTHER_TYPE_NAMES.get(name.toLowerCase().replace(/s$/, ''));
  return checkType(usual ?? name, [...RECORD_TYPES, ...KINDS]);
}

/** Returns the predicate for these filters. Throws when a filter is invalid. */
export function filterBy(project: Project, catalog: Catalog, filters: Filters): (summary: Summary) => boolean {
  const types = splitLists([filters.type ?? []].flat(), /[,|]/).map(typeNamed);
  const tags = (filters.tags ?? []).map(tagKey);
  const file = filters.file && projectFile(project, barePath(filters.file));
  const agent = filters.agent && agentKey(filters.agent);
  const since = filters.since && moment(filters.since, project.host.now(), 'start');
  const until = filters.until && moment(filters.until, project.host.now(), 'end');
  const minImportance = checkImportance(filters.minImportance ?? 1);
  return (summary) =>
    (filters.includeSuperseded || catalog.isCurrent(summary)) &&
    (types.length === 0 || types.includes(summary.type) || types.includes(summary.kind)) &&
    tags.every((tag) => hasTags(summary, tag)) &&
    (!file || citesFile(summary.files, file)) &&
    (!agent || agentKey(summary.by ?? '') === agent) &&
    (!since || (summary.date ?? '') >= since) &&
    (!until || (summary.date !== undefined && summary.date <= until)) &&
    summary.importance >= minImportance;
}
