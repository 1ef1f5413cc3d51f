import type { Project } from '../project/index.ts';
import { plural, sum } from '../util/index.ts';
import { compareText } from './catalog/catalog.ts';
import { withCatalog } from './catalog/open.ts';
import { partFormat } from './catalog/part-files.ts';
import { selectForDigest } from './compact/select.ts';
import { isSideFile, KINDS, type Kind } from './store/layout.ts';
import { shownPath } from './store/scan.ts';

export interface MemoryStats {
  /** Current records that are not archived, and how many of each type. */
  records: number;
  types: Record<string, number>;
  superseded: number;
  /** How many there are of each kind, archived ones aside. */
  kinds: Record<Kind, number>;
  archived: number;
  /** The size of all markdown, and of the part that is not under `local/`. */
  bytes: number;
  sharedBytes: number;
  oldest?: string;
  newest?: string;
  /** The handoffs and notes that `memory compact` would roll up. */
  compactable: number;
  damaged: { path: string; problem: string }[];
  cache: string;
}

export function memoryStats(project: Project): MemoryStats {
  return withCatalog(project, (catalog) => {
    const files = catalog.entries.filter(({ source, summary }) => source.slice === 0 && !isSideFile(summary));
    const live = files.map(({ summary }) => summary).filter(({ place }) => place !== 'archive' && place !== 'worktree');
    const records = live.filter(({ kind }) => kind === 'record');
    const current = records.filter((summary) => catalog.isCurrent(summary));
    const types: Record<string, number> = {};
    for (const type of current.map((summary) => summary.type).sort()) types[type] = (types[type] ?? 0) + 1;
    const dates = live.flatMap(({ date }) => date ?? []).sort();
    const bytesOf = (entries: typeof files): number => Math.round(sum(entries.map(({ source }) => source.bytes)));
    const kinds = KINDS.map((kind) => [kind, live.filter((summary) => summary.kind === kind).length]);
    return {
      records: current.length,
      types,
      superseded: records.length - current.length,
      kinds: Object.fromEntries(kinds) as Record<Kind, number>,
      archived: files.length - live.length,
      bytes: bytesOf(catalog.entries),
      sharedBytes: bytesOf(catalog.entries.filter(({ summary }) => summary.place === 'shared')),
      oldest: dates[0],
      newest: dates.at(-1),
      compactable: selectForDigest(project, catalog).length,
      damaged: catalog.damaged
        .map(({ file, problem }) => ({ path: shownPath(project, file), problem }))
        .sort((a, b) => compareText(a.path, b.path)),
      cache: partFormat().name,
    };
  });
}

export function renderStats(stats: MemoryStats): string {
  const size = (bytes: number): string =>
    bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  const types = Object.entries(stats.types).map(([type, count]) => `${count} ${type}`);
  const others = KINDS.filter((kind) => kind !== 'record' && stats.kinds[kind] > 0);
  const rows = {
    Records: `${stats.records}${types[0] ? `: ${types.join(', ')}` : ''}`,
    Superseded: stats.superseded,
    Also: others.map((kind) => plural(stats.kinds[kind], kind, kind === 'entity' ? 'entities' : undefined)).join(', '),
    Archived: stats.archived,
    Span: stats.oldest && `${stats.oldest.slice(0, 10)} to ${stats.newest?.slice(0, 10)}`,
    Size: `${size(stats.bytes)}, of which ${size(stats.sharedBytes)} is shared`,
    Damaged: stats.damaged.map(({ path }) => path).join(', '),
    Compaction: stats.compactable && `"mixai memory compact" would roll up ${plural(stats.compactable, 'file')}`,
  };
  return Object.entries(rows)
    .flatMap(([label, value]) => (value ? `${label.padEnd(12)}${value}` : []))
    .join('\n');
}
