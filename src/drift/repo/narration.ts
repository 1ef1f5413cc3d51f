import { countWord } from '../../code/index.ts';
import type { Commit } from '../../git/index.ts';
import { tellsOfChange } from '../../wording/index.ts';
import type { Claim } from '../claims/claim.ts';
import type { PageHistory } from './page-history.ts';

/** This many characters are about a paragraph. */
const REACH = 500;

/**
 * Returns a test for a line that describes a removal, and so is not stale: the commit that removed the thing also wrote
 * the line, with words of change near it. Without them it may be a squashed commit, whose page predates its code.
 */
export async function narrations(
  history: PageHistory,
): Promise<(claim: Claim, removal: Commit | undefined) => boolean> {
  const edits = await history.edits();
  return ({ page, offset, text }, removal) => {
    const own = (edits.get(page.path) ?? []).filter(({ commit }) => commit.id === removal?.id);
    // A line that only moved, with its page or within it, says nothing new.
    const moved = new Set(own.flatMap(({ removed }) => removed.split('\n-')));
    const written = own.flatMap(({ added }) => added.split('\n+')).filter((line) => !moved.has(line));
    const holding = written.filter((line) => countWord(line, text) > 0);
    if (holding.length === 0) return false;
    const passage = page.text.slice(Math.max(0, offset - REACH), offset + text.length + REACH);
    return [...holding, ...written.filter((line) => passage.includes(line))].some(tellsOfChange);
  };
}
