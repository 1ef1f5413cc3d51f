import type { Project } from '../../project/index.ts';
import { DAY_MS } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { handoffsNewestFirst, latestOfEachBranch } from '../handoffs.ts';
import { retentionRater } from '../retention/score.ts';
import { isSideFile } from '../store/layout.ts';

/** A branch counts as finished when its latest handoff is this far behind the newest. Refs would differ by clone. */
const IDLE_BRANCH_MS = 30 * DAY_MS;

const OPEN_TODO = /^[-*] \[ \] /m;

/** All but the newest, and the latest of each branch that is still worked on or has open todos. */
function oldHandoffs(project: Project, shared: Entry[]): Entry[] {
  const { keepHandoffs } = project.settings.memory;
  const now = project.host.now().getTime();
  // A handoff dated in the future is kept and not counted, since it would make all real work look old.
  const handoffs = shared.filter(
    ({ summary }) => summary.kind === 'handoff' && !isSideFile(summary) && !(Date.parse(summary.date ?? '') > now),
  );
  if (handoffs.length <= keepHandoffs) return [];
  const times = new Map(handoffs.map(({ summary }) => [summary.id, Date.parse(summary.date ?? '') || 0]));
  const idleBefore = [...times.values()].reduce((a, b) => Math.max(a, b)) - IDLE_BRANCH_MS;

  const old = new Set<string>();
  const counted = [...handoffsNewestFirst(project, 'shared')].filter(({ id }) => times.has(id));
  const latest = latestOfEachBranch(counted);
  for (const [rank, handoff] of counted.entries()) {
    const { id, body } = handoff;
    const isLive = latest.has(handoff) && ((times.get(id) ?? 0) >= idleBefore || OPEN_TODO.test(body));
    if (!isLive && rank >= keepHandoffs) old.add(id);
  }
  return handoffs.filter(({ summary }) => old.has(summary.id) && summary.date);
}

function expiredNotes(project: Project, catalog: Catalog, shared: Entry[]): Entry[] {
  const rate = retentionRater(project);
  const records = shared.filter(({ summary }) => summary.kind === 'record');
  const expired = new Set(records.filter(({ summary }) => rate(summary).zone === 'archive-candidate'));
  const byId = new Map(records.map((entry) => [entry.summary.id, entry]));
  // Without its successor, a superseded record would be current again in every other clone.
  const staying = new Set(records.filter((entry) => !expired.has(entry)));
  for (const { summary } of staying) {
    const successor = byId.get(catalog.supersededBy(summary) ?? '');
    if (successor) staying.add(successor);
  }
  return [...expired].filter((entry) => !staying.has(entry));
}

/** What compaction would roll up, oldest first. Nothing from `local/`, since a digest is committed. */
export function selectForDigest(project: Project, catalog: Catalog): Entry[] {
  const shared = catalog.entries.filter(({ summary }) => summary.place === 'shared');
  const chosen = [...oldHandoffs(project, shared), ...expiredNotes(project, catalog, shared)];
  return chosen.sort((a, b) => byDate(a.summary, b.summary));
}
