import type { Claim } from '../claims/claim.ts';
import { narrations } from './narration.ts';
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
  return whenClaimed(repo, inDoubt, question);
}

/** As `whenWritten`, without the lines that came with the change and describe it. */
export async function whenClaimed<C extends Claim, T>(
  repo: Repo,
  claims: C[],
  question: Question<C, T>,
): Promise<Map<C, Written<T>>> {
  const written = await repo.past.whenWritten(claims, question);
  if (written.size === 0) return written;
  const isNarrated = await narrations(repo.pageHistory);
  return new Map([...written].filter(([claim, { isEarlier, commit }]) => !(isEarlier && isNarrated(claim, commit))));
}
