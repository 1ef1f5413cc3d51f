import type { Project } from '../../project/index.ts';
import { clip } from '../../util/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { type Listing, toListing } from '../records/read.ts';
import { type Retention, retentionRater, type Zone } from './score.ts';

type RatedRecord = Listing & Retention;

export interface RetentionReport {
  zones: Record<Zone, number>;
  immune: number;
  /** Highest score first. */
  top: RatedRecord[];
  /** Lowest score first. */
  archiveCandidates: RatedRecord[];
}

/** How the current records stand. `limit` bounds each list. */
export function reportRetention(project: Project, { limit = 10 } = {}): RetentionReport {
  const rate = retentionRater(project);
  return withCatalog(project, (catalog) => {
    const rated = catalog
      .records()
      .filter(
        ({ summary }) => summary.place !== 'archive' && summary.place !== 'worktree' && catalog.isCurrent(summary),
      )
      .map(({ summary }) => ({ summary, ...rate(summary) }))
      .sort((a, b) => b.score - a.score || byDate(b.summary, a.summary));
    const inZone = (wanted: Zone): typeof rated => rated.filter(({ zone }) => zone === wanted);
    const describe = (records: typeof rated): RatedRecord[] =>
      records.slice(0, limit).map(({ summary, ...retention }) => ({
        ...toListing(project, catalog, summary),
        ...retention,
        score: Number(retention.score.toFixed(3)),
        ageDays: Math.floor(retention.ageDays),
      }));
    const candidates = inZone('archive-candidate');
    return {
      zones: { active: inZone('active').length, stale: inZone('stale').length, 'archive-candidate': candidates.length },
      immune: rated.filter(({ immune }) => immune).length,
      top: describe(rated.filter(({ zone }) => zone !== 'archive-candidate')),
      archiveCandidates: describe(candidates.reverse()),
    };
  });
}

export function renderRetention({ zones, immune, top, archiveCandidates }: RetentionReport): string {
  const line = ({ score, id, type, title, ageDays, accesses, zone, immune }: RatedRecord): string =>
    `  ${score.toFixed(2)}  ${id}  (${type}, ${immune ?? zone}, ${ageDays} d old, read ${accesses}×)\n        ${clip(title, 100)}`;
  const list = (label: string, records: RatedRecord[]): string[] =>
    records[0] ? [[label, ...records.map(line)].join('\n')] : [];
  return [
    `${zones.active} active (${immune} immune), ${zones.stale} stale, ${zones['archive-candidate']} to archive`,
    ...list('Highest scores', top),
    ...list('Archive candidates: tag one "pinned" to keep it', archiveCandidates),
  ].join('\n\n');
}
