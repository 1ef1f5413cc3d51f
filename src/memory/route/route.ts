import type { Project } from '../../project/index.ts';
import { clip, plural, sum, UserError, uniqueBy } from '../../util/index.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { type Match, matchPassages } from '../search/match.ts';
import { parseQuery, type Query } from '../search/query.ts';
import { isRecallable } from '../search/recallable.ts';
import type { Summary } from '../store/document.ts';
import { shownPath } from '../store/scan.ts';
import { choosePages } from './choose.ts';
import { fileTokens, PATTERN_INDEX, ROUTER, type RoutablePage, routablePages } from './pages.ts';

export interface RoutedPage {
  path: string;
  why: string;
  tokens: number;
}

export interface Route {
  /** The router first. */
  pages: RoutedPage[];
  records: { id: string; path: string; type: string; title: string; tokens: number }[];
  /** The estimated tokens of all that is listed, and of every page and current record. */
  tokens: number;
  totalTokens: number;
  savedPercent: number;
}

const MAX_RECORDS = 5;
/** A record is kept when it scores this share of the best one. */
const KEPT_SHARE = 0.5;
/** A task that matches nothing is routed to this page. */
const GENERAL_PAGE = 'context/architecture.md';

const tokensIn = (items: { tokens: number }[]): number => sum(items.map(({ tokens }) => tokens));

/** Each file's best score, best first. */
function bestByFile(matches: Match[]): Map<string, number> {
  const best = uniqueBy(matches, ({ entry }) => entry.summary.file);
  return new Map(best.map(({ entry, score }) => [entry.summary.file, score]));
}

function pagesFor(project: Project, catalog: Catalog, all: RoutablePage[], task: string, query: Query): RoutedPage[] {
  // The pattern index is left out, since it only points to patterns, and routing does that itself.
  const candidates = all.filter(({ file }) => file !== ROUTER && file !== PATTERN_INDEX);
  const files = new Set(candidates.map(({ file }) => file));
  const textScores = bestByFile(matchPassages(catalog, query, ({ file }) => Number(files.has(file))));
  const chosen = choosePages(candidates, task, query, textScores);
  const named = (file: string, why: string): typeof chosen =>
    all.filter((page) => page.file === file).map((page) => ({ page, why }));
  return [...named(ROUTER, 'always'), ...(chosen.length > 0 ? chosen : named(GENERAL_PAGE, 'nothing else fits'))].map(
    ({ page, why }) => ({ path: shownPath(project, page.file), why, tokens: page.tokens }),
  );
}

/** Routes to pages only, which is quicker when there are many records. */
export function routePages(project: Project, catalog: Catalog, task: string): RoutedPage[] {
  const all = routablePages(project, catalog);
  return all.length > 0 ? pagesFor(project, catalog, all, task, parseQuery(task)) : [];
}

/** The pages and records to load for a task, and what that saves. No model is used. */
export function routeTask(project: Project, task: string): Route {
  if (!task.trim())
    throw new UserError('There is no task to route.', 'Describe it, as in: mixai route "Add a CSV export"');
  const query = parseQuery(task);
  return withCatalog(project, (catalog) => {
    const all = routablePages(project, catalog);
    const pages = pagesFor(project, catalog, all, task, query);
    const isLive = (summary: Summary): boolean => isRecallable(catalog, summary);
    const live = new Map(
      catalog.entries
        .filter(({ summary }) => isLive(summary))
        .map(({ summary: { id, file, type, title } }) => [
          file,
          { id, path: shownPath(project, file), type, title, tokens: fileTokens(project, file) },
        ]),
    );
    const scores = [...bestByFile(matchPassages(catalog, query, (summary) => Number(isLive(summary))))];
    const records = scores
      .filter(([, score]) => score >= (scores[0]?.[1] ?? 0) * KEPT_SHARE)
      .slice(0, MAX_RECORDS)
      .flatMap(([file]) => live.get(file) ?? []);
    const [tokens, totalTokens] = [tokensIn([...pages, ...records]), tokensIn([...all, ...live.values()])];
    return { pages, records, tokens, totalTokens, savedPercent: Math.round(100 * (1 - tokens / totalTokens)) || 0 };
  });
}

export function renderRoute({ pages, records, tokens, totalTokens, savedPercent }: Route): string {
  if (totalTokens === 0) return 'There are no pages or records yet. Run: mixai setup';
  const line = (cost: number, path: string, note: string): string => `${String(cost).padStart(6)}  ${path}  (${note})`;
  return [
    ...pages.map((page) => line(page.tokens, page.path, page.why)),
    ...records.map((record) => line(record.tokens, record.path, `${record.type}: ${clip(record.title, 80)}`)),
    `About ${plural(tokens, 'token')}, against ${totalTokens} for everything: ${savedPercent}% fewer.`,
  ].join('\n');
}
