import type { Catalog } from '../catalog/catalog.ts';
import type { Summary } from '../store/document.ts';

/** Whether a record may be put before a model that did not ask for it. */
export function isRecallable(catalog: Catalog, summary: Summary): boolean {
  const isReviewed = summary.place === 'shared' || summary.place === 'local' || summary.place === 'personal';
  return summary.kind === 'record' && isReviewed && catalog.isCurrent(summary);
}

/** Another worktree's record does not apply here yet, so it is given only when it is relevant to the work. */
export function isRecallableIfRelevant(catalog: Catalog, summary: Summary): boolean {
  return isRecallable(catalog, summary) || (summary.place === 'worktree' && catalog.isCurrent(summary));
}
