import { type Anchor, judgeAnchor, parseAnchor, type Verdict, whenChanged } from '../../code/index.ts';
import type { AnchorClaim } from '../claims/claim.ts';
import type { Repo } from './repo.ts';

/** An anchor whose code has moved, changed or gone. */
export interface AnchorFinding {
  claim: AnchorClaim;
  verdict: Verdict;
  now?: Anchor;
  fileIsGone: boolean;
  /** When the change happened, worded as the end of a message. It is empty when history does not say. */
  evidence: string;
}

export async function judgeAnchors(repo: Repo, claims: AnchorClaim[]): Promise<AnchorFinding[]> {
  const { view } = repo;
  const judged = claims.map(async (claim): Promise<AnchorFinding[]> => {
    const verdict = await judgeAnchor(view, claim);
    if (!verdict || (!verdict.isKnown && !claim.hash && repo.isHiddenFromGit(claim.path))) return [];
    const cause =
      verdict.status === 'changed'
        ? await whenChanged(view, claim)
        : verdict.isKnown && (verdict.commit ?? 'uncommitted');
    const evidence = cause ? ` ${repo.when(cause === 'uncommitted' ? undefined : cause)}` : '';
    const now = verdict.now === undefined ? undefined : parseAnchor(verdict.now);
    return [{ claim, verdict, now, fileIsGone: view.lacks(claim.path), evidence }];
  });
  return (await Promise.all(judged)).flat();
}
