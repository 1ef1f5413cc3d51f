import { groupBy } from '../util/index.ts';
import type { Finding } from './contract.ts';
import { lastPart } from './paths.ts';
import type { Issue } from './report.ts';

/** An issue with the finding behind it, which knows how to repair it. */
export interface Result {
  issue: Issue;
  finding: Finding;
  /** The repeats that were folded into this result, which are repaired with it. */
  folded?: Result[];
}

/** One result for each mistake, in the order given. */
export const merged = (results: Result[]): Result[] => fold(withoutRepeats(withLabelsInLinks(results)));

/** A label that repeats its link's path is the same mistake. It is repaired only together with the link. */
function withLabelsInLinks(results: Result[]): Result[] {
  const links = groupBy(
    results.filter(({ finding }) => finding.labelStart !== undefined),
    ({ finding }) => finding.page,
  );
  return results.filter((result) => {
    const { page, offset, code, text } = result.finding;
    const link = links.get(page)?.find(({ finding }) => offset >= (finding.labelStart ?? 0) && offset < finding.offset);
    if (!link || !/PATH|LINK/.test(code) || lastPart(text) !== lastPart(link.finding.text)) return true;
    const isRepaired = link.issue.fixable && !link.folded?.some(({ finding }) => finding.offset === offset);
    if (isRepaired) link.folded = [...(link.folded ?? []), result];
    return false;
  });
}

const SAYS_IT_IS_MISSING = /^(?:MISSING_PATH|MISSING_SYMBOL|MOVED_SYMBOL|BROKEN_LINK)$/;

/** Merges findings, so that one change to the code gives a page one finding, however often the page cites that code. */
function fold(results: Result[]): Result[] {
  const standIns = groupBy(
    results.filter(({ finding }) => finding.standsFor?.length),
    ({ finding }) => finding.page,
  );
  return results.filter((result) => {
    const { page, text, code } = result.finding;
    const end = `/${text.replace(/^[./]*\/|\/$/g, '')}`;
    const standIn = standIns
      .get(page)
      ?.find(({ finding }) => finding.standsFor?.some((one) => `/${one}`.endsWith(end)));
    if (!standIn || !SAYS_IT_IS_MISSING.test(code) || (result.issue.fixable && !standIn.issue.fixable)) return true;
    standIn.folded = [...(standIn.folded ?? []), result, ...(result.folded ?? [])];
    if (result.issue.severity === 'error' && standIn.issue.severity === 'warning') standIn.issue.severity = 'error';
    return false;
  });
}

/** Keeps the first of equal findings. Two checkers may report the same words, and a link may repeat its target. */
function withoutRepeats(results: Result[]): Result[] {
  const seen = new Set<string>();
  return results.filter(({ issue: { file, line, column, text, code, severity, fixable } }) => {
    const isOwnMatter = text === file || code === 'CROSS_FILE_CONFLICT';
    const subject = [file, line, text, isOwnMatter && code, severity === 'info'];
    const [anywhere, here] = [JSON.stringify(subject), JSON.stringify([...subject, column])];
    // Each copy needs its own repair.
    const isRepeat = seen.has(fixable ? here : anywhere);
    seen.add(anywhere).add(here);
    return !isRepeat;
  });
}
