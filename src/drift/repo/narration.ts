import { countWord } from '../../code/index.ts';
import type { Commit } from '../../git/index.ts';
import { groupBy, memoize } from '../../util/index.ts';
import { isOtherLanguage, reportsRemoval, tellsOfChange, tellsOfExtraction } from '../../wording/index.ts';
import type { Claim, Page } from '../claims/claim.ts';
import { textAround } from '../pages/blocks.ts';
import type { PageEdit } from './page-edits.ts';
import type { PageHistory } from './page-history.ts';

/** This many characters are about a paragraph. */
const REACH = 500;

/** A line that only moved, with its page or within it, does not count as written. */
function linesWrittenBy(edits: PageEdit[]): string[] {
  const squeeze = (line: string): string => line.replace(/\s+/g, '');
  const moved = new Set(edits.flatMap(({ removed }) => removed.split('\n-').map(squeeze)));
  return edits.flatMap(({ added }) => added.split('\n+')).filter((line) => line.trim() && !moved.has(squeeze(line)));
}

/** The lines that brought these words to a page in a removal's commit, or later. One that was only reworded did not. */
function linesWrittenSince(edits: PageEdit[], removal: Commit, text: string): string[] {
  const later = edits.filter(
    ({ commit, added, removed }) =>
      (commit.time > removal.time || commit.id === removal.id) && (added.includes(text) || removed.includes(text)),
  );
  return [...groupBy(later, ({ commit }) => commit.id).values()]
    .filter((own) => own.every(({ removed }) => countWord(removed, text) === 0))
    .flatMap(linesWrittenBy)
    .filter((line) => countWord(line, text) > 0);
}

/**
 * Returns a test for a line that describes a removal, and so is not stale. Either its paragraph reports one, in words
 * that were not there before it, or the commit that removed the thing also wrote the line, with words of change near it.
 * Without them it may be a squashed commit, whose page predates its code.
 *
 * A skill often makes the things that it names, and a line in another language may say that they are gone. So there,
 * writing the name after its removal is enough.
 */
export async function narrations(
  history: PageHistory,
): Promise<(claim: Claim, removal: Commit | undefined) => boolean> {
  const edits = await history.edits();
  return ({ page, offset, text }, removal) => {
    const own = edits.get(page.path) ?? [];
    const paragraph = textAround(page, offset);
    const since = removal ? linesWrittenSince(own, removal, text) : [];
    if (since.some((line) => page.kind === 'skill' || isOtherLanguage(line))) return true;
    if (removal && reportsRemoval(paragraph)) {
      const earlier = own.filter(
        ({ commit }) => commit.time < removal.time || (commit.id !== removal.id && commit.time === removal.time),
      );
      const isNew = (line: string): boolean => !earlier.some(({ added }) => added.includes(line.trim()));
      if (reportsRemoval(paragraph.split('\n').filter(isNew).join('\n'))) return true;
    }
    const written = linesWrittenBy(own.filter(({ commit }) => commit.id === removal?.id));
    const holding = written.filter((line) => countWord(line, text) > 0);
    if (holding.length === 0) return false;
    const passage = page.text.slice(Math.max(0, offset - REACH), offset + text.length + REACH);
    return [...holding, ...written.filter((line) => passage.includes(line))].some(tellsOfChange);
  };
}

/**
 * Returns a test for a commit that moved code to another repository, on a page that says so. That page now describes
 * the other repository's names. Either the commit wrote those words, or its subject has them too.
 */
export async function extractions(history: PageHistory): Promise<(page: Page, removal: Commit | undefined) => boolean> {
  const edits = await history.edits();
  const announcing = memoize((page: Page): Set<string> | undefined => {
    if (!tellsOfExtraction(page.visible)) return undefined;
    const own = edits.get(page.path) ?? [];
    return new Set(
      own.filter((edit) => tellsOfExtraction(linesWrittenBy([edit]).join(' '))).map(({ commit }) => commit.id),
    );
  });
  return (page, removal) => {
    if (!removal) return false;
    const commits = announcing(page);
    return commits !== undefined && (commits.has(removal.id) || tellsOfExtraction(removal.subject));
  };
}
