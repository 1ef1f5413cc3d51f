import type { Claim } from '../claims/claim.ts';
import { narrations } from './narration.ts';
import type { Question, Written } from './past.ts';
import type { Repo } from './repo.ts';

/** Runs one query on today's code and then on the past, to find the claims that held when written but do not now. */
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

/** Like `whenWritten`, but without the lines that were added with a change and describe that change. */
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
