// A stamp is a text that changes whenever an answer that was cached under it may.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFolder, memoize, unlessFailed } from '../util/index.ts';
import type { Checkout } from './repository.ts';

/** Some file systems keep times to two seconds, so a file that is newer could change again unnoticed. */
const SETTLED_MS = 2000;

function stampAt(path: string, now = Number.POSITIVE_INFINITY): string | undefined {
  const stats = unlessFailed(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats) return 'missing';
  const { ctimeMs, mtimeMs, size, ino } = stats;
  return now - ctimeMs > SETTLED_MS ? `${ctimeMs} ${mtimeMs} ${size} ${ino}` : undefined;
}

/** Returns a file's stamp, or undefined for a file that has only just changed. */
export type FileStamps = (path: string) => string | undefined;

export function fileStamps({ root }: Checkout): FileStamps {
  const now = Date.now();
  return memoize((path: string) => stampAt(`${root}/${path}`, now));
}

/** Changes when mixai is updated or rebuilt. */
export const buildStamp = (): string => `${stampAt(fileURLToPath(import.meta.url))}`;

/** Changes when a fetch deepens a shallow clone or fills a partial one. No other fetch changes what old commits hold. */
export function cloneStamp({ repository }: Checkout): string {
  if (!repository) return '';
  const [shallow, packs] = [join(repository.commonDir, 'shallow'), join(repository.commonDir, 'objects/pack')];
  const isPartial = listFolder(packs).some(({ name }) => name.endsWith('.promisor'));
  return `${stampAt(shallow)} ${isPartial && stampAt(packs)}`;
}
