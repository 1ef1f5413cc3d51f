import { memoize } from '../../util/index.ts';
import { mentionsOtherProject } from '../../wording/index.ts';
import type { Claim, Page, PathClaim } from '../claims/claim.ts';
import { isSourceFile } from '../claims/path-text.ts';
import { textAround } from '../pages/blocks.ts';
import { isUnder, skillFolderOf } from '../paths.ts';
import type { Repo } from './repo.ts';

/** A shorter page may have had no occasion to cite anything. */
const SHORTEST_GUIDE = 1000;
/** A project's main instructions are about it, whatever they cite. */
const MAIN_PAGE = /^(?:\.[^/]+\/)?[^/]+$/;
/** A page about this project gets at least this share of its paths right. */
const OWN_PATHS = 1 / 3;

/**
 * Returns a test for a rule, skill or nested page that may have been written for any project. It is long, and yet has
 * none of this one's scripts and few of its paths, so what it shares with the code or its history may be chance.
 */
export function borrowedPages(repo: Repo): (page: Page) => boolean {
  const isOwnScript = ({ text }: Claim): boolean =>
    /[:_-]/.test(text) && repo.manifests().some(({ scripts }) => scripts.has(text));
  return memoize((page: Page): boolean => {
    const { kind, path, text, claims } = page;
    const isShareable = kind === 'skill' || (kind === 'instructions' && !MAIN_PAGE.test(path));
    if (!isShareable || text.length < SHORTEST_GUIDE || claims.scripts.some(isOwnScript)) return false;
    // Every project has a `src/`, and a pack of rules or skills brings its own files along.
    const isPacked = (file: string): boolean =>
      file.startsWith('.') || (kind === 'skill' && isUnder(skillFolderOf(page), file));
    const cited = [...claims.paths, ...claims.links]
      .filter((claim) => claim.path.includes('/') || (isSourceFile(claim.path) && !claim.isUnmarked))
      .map((claim) => repo.resolve(claim) ?? repo.files.endingWith(claim.path)[0])
      .filter((file) => file === undefined || !isPacked(file));
    return cited.filter(Boolean).length < Math.max(1, cited.length * OWN_PATHS);
  });
}

/** True when the paragraph speaks of another project, or puts the path in a folder that this one lacks. */
export function mayBeElsewhere({ page, offset, text, tree }: PathClaim, repo: Repo): boolean {
  const [, folder] =
    /^` (?:in|from|under) `([\w./-]+)\/`/.exec(page.text.slice(offset + text.length, offset + 300)) ?? [];
  if (folder !== undefined) return repo.files.endingWith(folder).length === 0;
  return !tree && mentionsOtherProject(textAround(page, offset));
}
