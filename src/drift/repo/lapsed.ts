import { tellsOfChange } from '../../wording/index.ts';
import type { Claim } from '../claims/claim.ts';
import type { Question, Written } from './past.ts';
import type { Repo } from './repo.ts';

/** Puts one question to today's code and then to the past: the claims that held when written, and do not now. */
export async function findLapsed<C extends Claim, T>(
  repo: Repo,
  claims: C[],
  question: Question<C, T>,
): Promise<Map<C, Written<T>>> {
  const facts = await Promise.all(claims.map((claim) => question.ask(repo.past.trees.today, claim)));
  const inDoubt = claims.filter(
    (claim, index) => facts[index] === undefined && /asserted|tentative/.test(claim.stance),
  );
  return repo.past.whenWritten(inDoubt, question);
}

/** True for a line that came with the change that ended its claim, and speaks of what was. */
export function reportsTheChange({ page, offset }: Claim, { isFromParent }: Written<unknown>): boolean {
  const line = page.text.slice(page.text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
  return isFromParent && (tellsOfChange(line) || /\bnow\b|→|->/.test(line));
}
