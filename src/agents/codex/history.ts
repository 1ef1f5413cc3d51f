import { basename } from 'node:path';
import type { Host } from '../../util/index.ts';
import { newestFirst } from '../reading/newest.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { type Rollout, readRollout, segmentOf } from './store.ts';

/** A file, and the ordinal from which its records are no longer part of the thread. */
export interface HistoryPart {
  path: string;
  endOrdinal: number;
}

/** The files of a thread, oldest first. A rewind or fork starts a file that only points at the earlier turns. */
export function historyOf(host: Host, rollout: Rollout, allFiles: string[]): HistoryPart[] {
  const parts: HistoryPart[] = [{ path: rollout.path, endOrdinal: Infinity }];
  for (let current = rollout; current.base; ) {
    const { id, endOrdinal } = current.base;
    const unused = allFiles.filter((path) => basename(path).includes(id) && !parts.some((part) => part.path === path));
    const base = findBase(host, unused, id, endOrdinal);
    if (!base) {
      host.warn(
        `The earlier turns of ${rollout.path} are in the thread ${id}, which is gone. Only the later turns are used.`,
      );
      break;
    }
    parts.unshift({ path: base.path, endOrdinal });
    current = base;
  }
  return parts;
}

/** The id names either one segment, or a thread, of whose segments the newest that reaches back far enough is meant. */
function findBase(host: Host, paths: string[], id: string, endOrdinal: number): Rollout | undefined {
  const rollouts = latestSegmentFirst(paths).flatMap(
    (path) => skipIfUnreadable(host, path, () => readRollout(path)) ?? [],
  );
  return (
    rollouts.find(({ path }) => segmentOf(path) === id) ??
    rollouts.find(({ firstOrdinal }) => firstOrdinal < endOrdinal) ??
    rollouts.at(-1)
  );
}

/** The original file goes last whatever its time, which compressing it can change. */
export function latestSegmentFirst(paths: string[]): string[] {
  const sorted = newestFirst(paths);
  return [...sorted.filter(segmentOf), ...sorted.filter((path) => !segmentOf(path))];
}
