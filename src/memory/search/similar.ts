import type { Project } from '../../project/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { type Listing, readEntry, toListing } from '../records/read.ts';
import type { Summary } from '../store/document.ts';
import { matchPassages } from './match.ts';
import { parseQuery } from './query.ts';
import { topicTerms } from './tokenize.ts';

const CANDIDATES = 5;
/** The share of their terms that two texts must have in common. */
const NEAR_OVERLAP = 0.5;

function overlap(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared / (a.size + b.size - shared);
}

/** The current records that say nearly what a text says. Proposals are left out. */
export function findSimilar(project: Project, catalog: Catalog, text: string): Listing[] {
  const terms = new Set(topicTerms(text));
  const prior = (summary: Summary): number =>
    Number(summary.kind === 'record' && summary.place !== 'inbox' && catalog.isCurrent(summary));
  const entries = new Set(matchPassages(catalog, parseQuery(text), prior).map(({ entry }) => entry));
  return [...entries].slice(0, CANDIDATES).flatMap((entry) => {
    const { titled = false, title = '', body = '' } = readEntry(project, entry) ?? {};
    const isNear = overlap(terms, new Set(topicTerms(titled ? `${title} ${body}` : body))) >= NEAR_OVERLAP;
    return isNear ? toListing(project, catalog, entry.summary) : [];
  });
}
