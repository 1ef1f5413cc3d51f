import { type PathMove, timeOf } from '../../git/index.ts';
import { only, unique } from '../../util/index.ts';
import type { PathClaim } from '../claims/claim.ts';
import { isGlob } from '../claims/path-text.ts';
import { isForeign, isUnder, skillFolderOf } from '../paths.ts';
import { looseMatches, moduleSpellings, type Reading, readingsOf, rewrite } from './locate.ts';
import { narrations } from './narration.ts';
import { PathIndex } from './path-index.ts';
import type { Repo } from './repo.ts';

export interface MissingPath<T extends PathClaim = PathClaim> {
  claim: T;
  /** `case`: it exists in another letter case. `lost`: it was there when the line was written. `older`: only before. */
  kind: 'case' | 'lost' | 'older' | 'never';
  /** Paths that end like the claim, in places that no reading of it leads to. */
  elsewhere: string[];
  readings: Reading[];
  /** What history says, worded as the end of a message. It starts with a colon, or is empty. */
  evidence: string;
  fix?: string;
}

/** Links, imports and front matter are followed by programs, which do not search. */
const isExact = ({ form }: PathClaim): boolean => form === 'link' || form === 'import' || form === 'field';

const MAX_FORMER_PATHS = 20;

/** A skill may be written for any project, so a bare `button.tsx` in it means ours only if it is the skill's own file. */
function couldHaveMeant(claim: PathClaim, former: string): boolean {
  const isGeneric = claim.page.kind === 'skill' && !claim.path.includes('/') && !isExact(claim);
  return !isGeneric || isUnder(skillFolderOf(claim.page), former);
}

/** The claims that no reading makes true, each with what history knows. */
export async function findMissingPaths<T extends PathClaim>(repo: Repo, claims: T[]): Promise<MissingPath<T>[]> {
  const unresolved = claims
    .map((claim) => ({ claim, readings: readingsOf(claim, repo.files) }))
    .filter(({ readings }) => readings.length > 0 && !readings.some(({ path }) => repo.files.has(path)))
    .filter(({ readings }) => !readings.some(({ path }) => repo.isHiddenFromGit(path)));
  if (unresolved.length === 0) return [];

  const deletions = await repo.history.deletions();
  const deleted = new PathIndex(
    unique(deletions.map(({ path }) => path).reverse()).filter((path) => !repo.files.has(path)),
  );
  const traced = unresolved.flatMap(({ claim, readings }) => {
    const elsewhere = looseMatches(claim, repo.files);
    const direct = readings.find(({ path }) => deleted.has(path));
    const isModule =
      claim.form !== 'link' &&
      moduleSpellings(claim.path).some((path) => looseMatches({ ...claim, path }, repo.files).length > 0);
    if (isModule && !direct) return [];
    const loose = isExact(claim)
      ? []
      : looseMatches(claim, deleted).filter((path) => !isForeign(path) && !repo.files.has(path));
    const isOwn = (path: string): boolean => isUnder(claim.page.scope, path);
    if (elsewhere.length > 0 && !isExact(claim)) {
      // A bare name claims no place, and a path may be meant from a package.
      const isPlaced = direct && (direct.base === '' || isOwn(direct.base) || claim.folders.length > 0);
      const leftItsPlace = isPlaced && (claim.path.includes('/') || claim.form === 'tree' || claim.form === 'argument');
      const leftThePackage = !elsewhere.some(isOwn) && loose.some(isOwn);
      if (isGlob(claim.path) || !(leftItsPlace || leftThePackage)) return [];
    }
    const former = (direct ? [direct.path] : loose).filter((path) => couldHaveMeant(claim, path));
    return { claim, readings, elsewhere, former: former.slice(0, MAX_FORMER_PATHS), direct };
  });

  const onceThere = traced.filter(({ former }) => former.length > 0);
  const [origins, moves] = await Promise.all([
    repo.pageHistory.origins(onceThere.map(({ claim }) => claim)),
    repo.follow(onceThere.flatMap(({ former }) => former)),
  ]);
  const isNarrated = onceThere.length > 0 ? await narrations(repo.pageHistory) : undefined;
  return traced.flatMap(({ claim, readings, elsewhere, former, direct }): MissingPath<T> | [] => {
    const found = { claim, readings, elsewhere };
    for (const reading of readings) {
      const spelling = repo.files.spelling(reading.path);
      if (spelling?.normalize() === reading.path.normalize()) return [];
      if (spelling)
        return {
          ...found,
          kind: 'case',
          evidence: `: it is spelled ${spelling}`,
          fix: rewrite(claim, reading, spelling),
        };
    }
    const followed = former
      .map((path) => ({ path, move: moves.get(path) ?? {} }))
      .sort((a, b) => timeOf(b.move) - timeOf(a.move) || 0);
    const [last] = followed;
    if (!last) return { ...found, kind: 'never', evidence: '' };
    if (!isExact(claim) && isNarrated?.(claim, last.move.commit)) return [];
    const writtenAt = origins.get(claim)?.time ?? 0;
    const lostSince = followed.filter(({ move }) => timeOf(move) >= writtenAt);
    if (lostSince.length === 0 && elsewhere.length > 0 && !isExact(claim)) return [];
    const reading = direct ?? {
      path: last.path,
      base: last.path.slice(0, -claim.path.replace(/^(?:\.{0,2}\/)+/, '').length).replace(/\/$/, ''),
    };
    // Of several files that it may have meant, all must have gone to the same place.
    const meant = lostSince.length > 0 ? lostSince : followed;
    const target = only(
      unique(meant.map(({ path, move }) => (isGlob(claim.path) ? movedGlob(claim.path, path, move) : move.now))),
    );
    const fix = target && rewrite(claim, isGlob(claim.path) ? { base: '', path: claim.path } : reading, target);
    return { ...found, kind: lostSince.length > 0 ? 'lost' : 'older', evidence: describe(repo, claim, last), fix };
  });
}

/** The glob in the folder to which one of its matches went, if only the folder before its wildcards changed. */
function movedGlob(glob: string, match: string, { now }: PathMove): string | undefined {
  const folder = /^[^*{]*\//.exec(glob)?.[0];
  if (!folder || !match.startsWith(folder)) return undefined;
  const tail = match.slice(folder.length - 1);
  return now?.endsWith(tail) ? now.slice(0, -tail.length) + glob.slice(folder.length - 1) : undefined;
}

function describe(repo: Repo, claim: PathClaim, { path, move }: { path: string; move: PathMove }): string {
  const subject = isGlob(claim.path) ? `${path} was ` : '';
  if (move.now && move.isChain) return `: ${subject}renamed ${repo.when(move.commit)}, and is now ${move.now}`;
  return `: ${subject}${move.now ? `renamed to ${move.now}` : 'deleted'} ${repo.when(move.commit)}`;
}
