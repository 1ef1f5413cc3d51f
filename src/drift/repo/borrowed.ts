import { escapeRegExp, memoize } from '../../util/index.ts';
import { mentionsOtherProject } from '../../wording/index.ts';
import type { Claim, Page, PathClaim } from '../claims/claim.ts';
import { isSourceFile } from '../claims/path-text.ts';
import { textAround } from '../pages/blocks.ts';
import { folderOf, isUnder, skillFolderOf } from '../paths.ts';
import { isTest } from './code-search.ts';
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
    // Among the tests, a folder with instructions and no code is a test's input or output.
    const holdsCode = (): boolean =>
      repo.files.files.some((file) => isUnder(page.scope, file) && isSourceFile(file) && !file.includes('/.'));
    if (isTest(`${folderOf(page.scope)}/`) && !holdsCode()) return true;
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

/** True when the page, anywhere, writes the file or asks whether it exists, so that it need not be there yet. */
export function isMadeByPage({ page, text }: PathClaim): boolean {
  const path = `(?:\\./)?${escapeRegExp(text.replace(/^(?:\.\.?\/)+|\/$/g, ''))}/?`;
  // Only in a command is `>` a redirection.
  const writes = String.raw` >(?<=(?:\x60|^[ \t]*(?:\$ )?)[a-z./}][^\x60\n]{0,300})>? ?|\b(?:touch|tee|mkdir(?: -p)?|cp \S+) |\b[Cc]reate:? (?:(?:an?|the|new|file|folder) )*\**\x60`;
  const asks = String.raw`\b(?:[Ii]f|[Ww]hether|[Uu]nless) \x60${path}\x60 (?:already )?(?:exists|does not|is (?:missing|present))`;
  return new RegExp(String.raw`(?:${writes})(?<!^\s*> )${path}(?![\w/-]|\.\w)|${asks}`, 'm').test(page.text);
}

/** True when the paragraph speaks of another project, or puts the path in a folder that this one lacks. */
export function mayBeElsewhere({ page, offset, text, tree }: PathClaim, repo: Repo): boolean {
  const [, folder] =
    /^` (?:in|from|under) `([\w./-]+)\/`/.exec(page.text.slice(offset + text.length, offset + 300)) ?? [];
  if (folder !== undefined) return repo.files.endingWith(folder).length === 0;
  return !tree && mentionsOtherProject(textAround(page, offset));
}
