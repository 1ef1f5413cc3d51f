import { rmSync } from 'node:fs';
import { handoffFolder, handoffsNewestFirst, latestOfEachBranch } from '../memory/index.ts';
import { listStoreFolder, localPath, type Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { DAY_MS } from '../util/index.ts';

/** These stay whatever their age, so that neither a long pause nor a wrong clock empties the history. */
const ALWAYS_KEPT = 50;

/** Deletes the private handoffs that are older than `keep.handoffDays`, but the newest and each branch's latest. */
export function pruneHandoffs(project: Project): void {
  const ids = listStoreFolder(project, handoffFolder('', 'local')).map(({ name }) => name);
  if (ids.length <= ALWAYS_KEPT) return;
  const { handoffDays } = readMachineSettings(project).keep;
  const oldestKept = project.host.now().getTime() - handoffDays * DAY_MS;
  if (handoffDays === 0 || !ids.some((id) => Date.parse(id.slice(0, 10)) < oldestKept)) return;
  const handoffs = [...handoffsNewestFirst(project, 'local')];
  const latest = latestOfEachBranch(handoffs);
  for (const handoff of handoffs.slice(ALWAYS_KEPT))
    if (!latest.has(handoff) && handoff.date.getTime() < oldestKept)
      rmSync(localPath(project, `handoffs/${handoff.id}`), { recursive: true, force: true });
}
