import { sum, unique } from '../../util/index.ts';
import type { Query } from '../search/query.ts';
import { isStopTerm, tokenize } from '../search/tokenize.ts';
import type { RoutablePage } from './pages.ts';

export interface Choice {
  page: RoutablePage;
  why: string;
}

const MAX_MATCHED_PAGES = 3;
const MAX_FOLLOWED_EDGES = 2;
/** A page is kept when it scores this share of the best one. */
const KEPT_SHARE = 0.5;
/** A trigger is the author's explicit choice, a description is a hint, and the text may mention anything. */
const WEIGHTS = { trigger: 1, purpose: 0.5, text: 1 };

function informativeTerms(text: string): string[] {
  const terms = unique(tokenize(text));
  const informative = terms.filter((term) => !isStopTerm(term));
  return informative.length > 0 ? informative : terms;
}

/**
 * The pages for a task: those whose triggers, stated purpose or text fit it best, then those that their edges lead to.
 * `textScores` are search scores, by file.
 */
export function choosePages(
  pages: RoutablePage[],
  task: string,
  query: Query,
  textScores: Map<string, number>,
): Choice[] {
  const words = new Set([...tokenize(task), ...query.keys()]);
  const purposeTerms = new Map(
    pages.map((page) => [page, informativeTerms([page.description, ...page.purposes].join(' '))]),
  );
  // A word that many pages claim tells little about any of them.
  const worth = (term: string): number => 1 / [...purposeTerms.values()].filter((terms) => terms.includes(term)).length;
  const bestText = Math.max(...pages.map(({ file }) => textScores.get(file) ?? 0));

  const scored = pages.map((page) => {
    const fired = page.triggers.filter((trigger) => {
      const terms = informativeTerms(trigger);
      return terms.length > 0 && terms.every((term) => words.has(term));
    });
    const shared = (purposeTerms.get(page) ?? []).filter((term) => query.has(term));
    const score =
      WEIGHTS.trigger * Math.sqrt(fired.length) +
      WEIGHTS.purpose * sum(shared.map(worth)) +
      WEIGHTS.text * ((textScores.get(page.file) ?? 0) / bestText || 0);
    return { page, score, why: fired[0] ? `trigger "${fired[0]}"` : 'search' };
  });
  scored.sort((a, b) => b.score - a.score || (a.page.file < b.page.file ? -1 : 1));
  const least = (scored[0]?.score ?? 0) * KEPT_SHARE;
  const matched = scored.filter(({ score }) => score > 0 && score >= least).slice(0, MAX_MATCHED_PAGES);

  const followed = new Map<RoutablePage, Choice>();
  for (const { page: from } of matched) {
    for (const { target, condition } of from.edges) {
      const page = pages.find(({ file }) => file === target);
      const applies =
        !condition || /^always\b/i.test(condition) || informativeTerms(condition).some((term) => query.has(term));
      if (page && applies && !followed.has(page) && !matched.some((choice) => choice.page === page))
        followed.set(page, { page, why: `edge from ${from.file}` });
    }
  }
  return [...matched, ...[...followed.values()].slice(0, MAX_FOLLOWED_EDGES)];
}
