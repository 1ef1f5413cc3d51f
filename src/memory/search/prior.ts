import type { Catalog } from '../catalog/catalog.ts';
import { isDurable } from '../records/types.ts';
import type { Retention } from '../retention/score.ts';
import type { Summary } from '../store/document.ts';
import type { Kind, Place } from '../store/layout.ts';
import type { Prior } from './match.ts';

// A kind weighs more the more it was reviewed: a decision went through a pull request, and a transcript did not.
// A page weighs less than a record, since it names many things in passing.
const DURABLE_WEIGHT = 1.05;
const KIND_WEIGHTS: Record<Kind, number> = {
  record: 1,
  page: 0.75,
  task: 0.9,
  entity: 0.9,
  handoff: 0.7,
  digest: 0.7,
  transcript: 0.55,
};
const PLACE_WEIGHTS: Record<Place, number> = {
  shared: 1,
  local: 0.97,
  inbox: 0.85,
  archive: 0.9,
  personal: 0.97,
  worktree: 0.9,
};
const SUPERSEDED_WEIGHT = 0.8;
/** The most that retention adds, so that it orders near ties and nothing else. */
const RETENTION_WEIGHT = 0.05;

export function rankingPrior(
  catalog: Catalog,
  passes: (summary: Summary) => boolean,
  rate: (summary: Summary) => Retention,
): Prior {
  return (summary) => {
    if (!passes(summary)) return 0;
    const trust = isDurable(summary.type) ? DURABLE_WEIGHT : KIND_WEIGHTS[summary.kind];
    const freshness = catalog.isCurrent(summary) ? 1 : SUPERSEDED_WEIGHT;
    return trust * freshness * PLACE_WEIGHTS[summary.place] * (1 + (RETENTION_WEIGHT * rate(summary).score) / 2);
  };
}
