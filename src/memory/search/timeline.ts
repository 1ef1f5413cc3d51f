import type { Project } from '../../project/index.ts';
import { minuteOf, UserError } from '../../util/index.ts';
import { byDate, type Entry } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { selectEntry } from '../catalog/select.ts';
import { readEntry } from '../records/read.ts';
import { isSideFile } from '../store/layout.ts';
import { splitPassages } from '../store/passages.ts';
import { type Hit, renderHit, toHits } from './hit.ts';

export interface Timeline {
  /** Both lists have the oldest entry first. */
  before: Hit[];
  anchor: Hit;
  after: Hit[];
}

const isEvent = ({ summary }: Entry): boolean =>
  Boolean(summary.date) &&
  (summary.kind === 'handoff' ? !isSideFile(summary) : ['record', 'task'].includes(summary.kind));

/** Lists the records, handoffs and task entries just before and after one, or a hit from outside the store. */
export async function timelineAround(
  project: Project,
  selector: string | Hit,
  { before = 3, after = 3 } = {},
): Promise<Timeline> {
  const catalog = withCatalog(project, (opened) => opened);
  // A passage of a transcript stands where its handoff does.
  const chosen =
    typeof selector === 'string' ? selectEntry(catalog, selector.replace(/\/TRANSCRIPT(?:#\d+)?$/i, '')) : undefined;
  const hitsOf = (entries: Entry[]): Promise<Hit[]> => {
    const excerpts = entries.flatMap((entry) => {
      const document = readEntry(project, entry);
      const found = document && splitPassages(document)[0];
      return found ? { entry, passage: 0, score: 0, document, found } : [];
    });
    return toHits(project, catalog, excerpts, () => []);
  };
  const [anchor] = chosen ? await hitsOf([chosen]) : [selector as Hit];
  if (!anchor?.date) throw new UserError(`${chosen?.summary.id} has no date.`, 'Add "date:" to its front matter.');
  const events = catalog.entries.filter((entry) => entry === chosen || isEvent(entry));
  events.sort((a, b) => byDate(a.summary, b.summary));
  const { date } = anchor;
  const at = chosen ? events.indexOf(chosen) : events.filter(({ summary }) => (summary.date ?? '') <= date).length;
  const next = chosen ? at + 1 : at;
  return {
    before: await hitsOf(events.slice(Math.max(0, at - before), at)),
    anchor,
    after: await hitsOf(events.slice(next, next + after)),
  };
}

export function renderTimeline({ before, anchor, after }: Timeline): string {
  const group = (label: string, hits: Hit[]): string[] =>
    hits.length > 0 ? [[label, ...hits.map(renderHit)].join('\n')] : [];
  const moment = anchor.date && minuteOf(anchor.date);
  return [...group('Before:', before), ...group(`At ${moment} UTC:`, [anchor]), ...group('After:', after)].join('\n\n');
}
