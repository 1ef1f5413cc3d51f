import { posix } from 'node:path';
import { declares } from '../../code/index.ts';
import { type PathMove, timeOf } from '../../git/index.ts';
import { only, unique } from '../../util/index.ts';
import { looksInvented, mentionsOtherProject, tellsOfChange } from '../../wording/index.ts';
import type { PathClaim } from '../claims/claim.ts';
import { hasFileName, isGlob, isSourceFile } from '../claims/path-text.ts';
import { blockAt, textAround } from '../pages/blocks.ts';
import { folderOf, isForeign, isUnder, nameOf, pathFrom, skillFolderOf } from '../paths.ts';
import { looseMatches, moduleSpellings, type Reading, readingsOf, rewrite } from './locate.ts';
import { extractions, narrations } from './narration.ts';
import { LOOK_BACK } from './past.ts';
import { PathIndex } from './path-index.ts';
import type { Repo } from './repo.ts';

export interface MissingPath<T extends PathClaim = PathClaim> {
  claim: T;
  /** `case`: it exists in another letter case. `lost`: it was there when the line was written, or just before. `older`: earlier. */
  kind: 'case' | 'lost' | 'older' | 'never';
  /** Paths that end like the claim, in places that no reading of it leads to. */
  elsewhere: string[];
  readings: Reading[];
  /** What history says, worded as the end of a message. It starts with a colon, or is empty. */
  evidence: string;
  fix?: string;
  isGuess?: boolean;
}

/** Links, imports and front matter are followed by programs, which do not search. */
const isExact = ({ form }: PathClaim): boolean => form === 'link' || form === 'import' || form === 'field';

const PUT_ASIDE =
  /(?:^|\/)[._]*(?:archived?|archives|attic|deprecated|legacy|obsolete|retired|old|backups?|disabled|trash|te?mp|scratch|templates|fixtures)(?:[/_-]|$)|[._-](?:bak|old|orig|disabled|deprecated|legacy)(?:\.\w+)?(?:\/|$)/i;
const SAMPLES = /(?:^|\/)(?:examples?|samples?|demos?|playground)\/[^/]+\//;
const MAX_FORMER_PATHS = 20;
const BARE_DATA = /^[^/]*\.(?:json|ya?ml|toml|txt|csv|xml|sql|js|css)$/;

/** A skill may be written for any project, so a bare `button.tsx` in it counts only if it is the skill's own file. */
function couldHaveMeant(claim: PathClaim, former: string): boolean {
  // Outside an agent's own folder, it is a template that is shipped to other projects.
  const isShipped = !/(?:^|\/)\./.test(claim.page.path);
  const isGeneric = claim.page.kind === 'skill' && (isShipped || !claim.path.includes('/')) && !isExact(claim);
  // A bare `config.json` is no sample project's file, unless the page is in that project.
  if (!claim.path.includes('/') && !isExact(claim) && SAMPLES.test(pathFrom(claim.page.scope, former))) return false;
  return !isGeneric || isUnder(skillFolderOf(claim.page), former);
}

/** True when the page names the folder from which the claim leads to this path, and may thus count from there. */
const givesFolderOf = ({ page, path: tail }: PathClaim, path: string): boolean =>
  page.text.includes(`\`${path.slice(0, -tail.length)}\``);

/** True for a dotted name that starts in one of the project's packages, and leads to no module or member of one. */
function isMissingModule(path: string, files: PathIndex): boolean {
  const has = (tail: string): boolean => files.endingWith(tail).length > 0;
  const [first, second] = path.split('/');
  const isOwn = has(`${first}/__init__.py`) || has(`${first}/${second}`);
  return isOwn && ![path, `${path}.py`, `${folderOf(path)}.py`].some(has);
}

/** The path claims that do not resolve in any reading, each with what history knows. */
export async function findMissingPaths<T extends PathClaim>(repo: Repo, claims: T[]): Promise<MissingPath<T>[]> {
  const unresolved = claims
    .filter(({ form, path }) => form !== 'module' || isMissingModule(path, repo.files))
    .map((claim) => ({ claim, readings: readingsOf(claim, repo.files) }))
    .map(({ claim, readings }) => {
      const live = readings.findIndex(({ path }) => repo.files.has(path));
      if (live < 0) return { claim, readings };
      // A package's own file may be gone although the root has one of that name.
      const isOwn = ({ base }: Reading): boolean => base !== '' && base === claim.page.scope && !isExact(claim);
      return { claim, readings: readings.slice(0, live).filter(isOwn), namesake: readings[live]?.path };
    })
    .filter(({ readings }) => readings.length > 0)
    .filter(({ readings }) => !readings.some(({ path }) => repo.isHiddenFromGit(path)));
  if (unresolved.length === 0) return [];

  const deletions = await repo.history.deletions();
  const deleted = new PathIndex(
    unique(deletions.map(({ path }) => path).reverse()).filter((path) => !repo.files.has(path)),
  );
  const traced = unresolved.flatMap(({ claim, readings, namesake }) => {
    const direct = readings.find(({ path }) => deleted.has(path));
    if (namesake !== undefined)
      return direct ? { claim, readings, elsewhere: [namesake], former: [direct.path], direct, namesake } : [];
    const elsewhere = looseMatches(claim, repo.files);
    const isModule =
      claim.form !== 'link' &&
      !claim.text.endsWith('/') &&
      moduleSpellings(claim.path).some((path) => looseMatches({ ...claim, path }, repo.files).length > 0);
    if (isModule && !direct) return [];
    const spellings = claim.form === 'module' ? [claim.path, `${claim.path}.py`] : [claim.path];
    // A tree that starts with `plugin-name/` shows any plugin.
    const isPattern = claim.tree !== undefined && looksInvented(claim.path.split('/')[0] ?? '');
    const loose = (isExact(claim) || isPattern ? [] : spellings)
      .flatMap((path) => looseMatches({ ...claim, path }, deleted))
      .filter((path) => !isForeign(path) && !repo.files.has(path));
    const isOwn = (path: string): boolean => isUnder(claim.page.scope, path);
    if (elsewhere.length > 0 && !isExact(claim)) {
      // A bare name does not state a folder, and a path may be relative to a package.
      const isPlaced = direct && (direct.base === '' || isOwn(direct.base) || claim.folders.length > 0);
      const isSpelledOut = claim.path.includes('/') && !elsewhere.some((path) => givesFolderOf(claim, path));
      const leftItsPlace = isPlaced && (isSpelledOut || claim.form === 'tree' || claim.form === 'argument');
      const leftThePackage = !elsewhere.some(isOwn) && loose.some(isOwn);
      if (isGlob(claim.path) || !(leftItsPlace || leftThePackage)) return [];
    }
    const former = (direct ? [direct.path] : loose).filter((path) => couldHaveMeant(claim, path));
    if (claim.isUnmarked && former.length === 0) return [];
    // A former path that git now ignores may still be generated there.
    if (!direct && former.some((path) => repo.isHiddenFromGit(path))) return [];
    return { claim, readings, elsewhere, former: former.slice(0, MAX_FORMER_PATHS), direct, namesake };
  });

  const onceThere = traced.filter(({ former }) => former.length > 0);
  const [origins, moves] = await Promise.all([
    repo.pageHistory.origins(onceThere.map(({ claim }) => claim)),
    repo.follow(onceThere.flatMap(({ former }) => former)),
  ]);
  const newlyIgnored = await commitsThatIgnore(
    repo,
    [...moves.values()].flatMap((move) => move?.commit?.id ?? []),
  );
  // One call reads the files that `leftNamesBehind` asks for one by one.
  repo.history.contents.objects(
    [...moves].map(([path, move]) => (move?.now && isSourceFile(path) ? move.blob : undefined)),
  );
  const isNarrated = onceThere.length > 0 ? await narrations(repo.pageHistory) : undefined;
  const isExtracted = onceThere.length > 0 ? await extractions(repo.pageHistory) : undefined;
  return traced.flatMap(({ claim, readings, elsewhere, former, direct, namesake }): MissingPath<T> | [] => {
    const found = { claim, readings, elsewhere };
    for (const reading of namesake === undefined && !claim.isUnmarked ? readings : []) {
      const spelling = repo.files.spelling(reading.path);
      if (spelling?.normalize() === reading.path.normalize()) return [];
      // A bare `MEMORY.md` may be another program's file, beside a `memory.md` of ours.
      const isBare = claim.form === 'code' && !claim.text.includes('/') && !claim.isReferral;
      if (spelling && isBare && former.length === 0) return [];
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
    // A path that led to the old place is still wrong, but its end may hold in the other repository.
    const isOldPlace = direct || last.path.startsWith(claim.path.replace(/[*{].*/, ''));
    const isElsewhere = (): boolean =>
      isExtracted?.(claim.page, last.move.commit) || mentionsOtherProject(textAround(claim.page, claim.offset));
    if (!isOldPlace && !last.move.now && isElsewhere()) return [];
    if (namesake !== undefined && (last.move.now ?? last.move.guess) === namesake) return [];
    if (!direct && !last.move.now && BARE_DATA.test(claim.path) && newlyIgnored.has(last.move.commit?.id)) return [];
    const isSquashed =
      claim.stance === 'asserted' &&
      hasFileName(claim.path) &&
      !claim.tree &&
      elsewhere.length === 0 &&
      !tellsOfChange(textAround(claim.page, claim.offset));
    const writtenAt = (origins.get(claim)?.time ?? 0) - (isSquashed ? LOOK_BACK.ms : 0);
    const lostSince = followed.filter(({ move }) => timeOf(move) >= writtenAt);
    if (lostSince.length === 0 && elsewhere.length > 0 && !isExact(claim)) return [];
    const reading = direct ?? {
      path: last.path,
      base: last.path.slice(0, -claim.path.replace(/^(?:\.{0,2}\/)+/, '').length).replace(/\/$/, ''),
    };
    // Of several files that it may have meant, all must have gone to the same place.
    const meant = lostSince.length > 0 ? lostSince : followed;
    const target = only(
      unique(
        meant.map(({ path, move }) =>
          isGlob(claim.path) ? movedGlob(claim.path, path, move) : (move.now ?? move.guess),
        ),
      ),
    );
    const fix =
      claim.form === 'module'
        ? undefined
        : target && rewrite(claim, isGlob(claim.path) ? { base: '', path: claim.path } : reading, target);
    // A bare `views/` is a convention as much as a place, and so is the name in "create them in `helpers.go`".
    // A file that was split took some of its names elsewhere. A line written after the move may mean another file.
    const isGuess =
      meant.some(({ move }) => !move.now) ||
      (lostSince.length === 0 && !isExact(claim)) ||
      (claim.isUnmarked && !direct) ||
      (!direct && !claim.path.includes('/') && (!hasFileName(claim.path) || claim.stance === 'tentative')) ||
      (target !== undefined &&
        (changesRole(claim, last.path, target) ||
          movedWithPackage(repo, claim, last.path, target) ||
          leftNamesBehind(repo, claim, last.move, target)));
    return {
      ...found,
      isGuess,
      kind: lostSince.length > 0 ? 'lost' : 'older',
      evidence: describe(repo, claim, last),
      fix,
    };
  });
}

/**
 * True for a file that was archived, or that entered or left a dot folder, whose place some tool fixes. True also for
 * a script in a command whose program may not run its new language.
 */
function changesRole(claim: PathClaim, old: string, target: string): boolean {
  const toolOf = (path: string): string | undefined => /(?:^|\/)(\.[^/]+)\//.exec(`${path}/`)?.[1];
  const isPutAside =
    target.split('/').some((part) => PUT_ASIDE.test(part) && !old.split('/').includes(part)) ||
    (!isExact(claim) && toolOf(old) !== toolOf(target));
  return isPutAside || (claim.form === 'argument' && isSourceFile(old) && posix.extname(old) !== posix.extname(target));
}

/** True for a command's file whose whole package moved down, since the command may now have to run in that folder. */
function movedWithPackage(repo: Repo, { form }: PathClaim, old: string, target: string): boolean {
  if (form !== 'argument' || !isSourceFile(old) || !target.endsWith(`/${old}`)) return false;
  const folder = target.slice(0, -old.length - 1);
  return repo.files.has(`${folder}/pubspec.yaml`) || repo.manifests().some((manifest) => manifest.folder === folder);
}

/** The commits that change a .gitignore, since they may have moved a file into a folder that git ignores. */
async function commitsThatIgnore({ history }: Repo, commits: string[]): Promise<Set<string | undefined>> {
  const changes = (await Promise.all(unique(commits).map((id) => history.changesIn(id)))).flat();
  return new Set(changes.filter(({ path }) => nameOf(path) === '.gitignore').map(({ commit }) => commit?.id));
}

/** True when the paragraph gives a name that the old file declared, and the new one does not. */
function leftNamesBehind(repo: Repo, claim: PathClaim, { blob }: PathMove, target: string): boolean {
  const { page, offset } = claim;
  const { start = offset, end = offset } = blockAt(page, offset) ?? {};
  const names = page.claims.names.filter((name) => name.offset >= start && name.offset < end);
  if (names.length === 0 || !isSourceFile(target)) return false;
  const [before = ''] = repo.history.contents.texts([blob]);
  return names.some(({ text }) => declares(before, text) && !declares(repo.code.codeOf(target), text));
}

/** Rewrites a glob for the folder to which one of its matches moved, if only the part before its wildcards changed. */
function movedGlob(glob: string, match: string, { now }: PathMove): string | undefined {
  const folder = /^[^*{]*\//.exec(glob)?.[0];
  if (!folder || !match.startsWith(folder)) return undefined;
  const tail = match.slice(folder.length - 1);
  return now?.endsWith(tail) ? now.slice(0, -tail.length) + glob.slice(folder.length - 1) : undefined;
}

function describe(repo: Repo, claim: PathClaim, { path, move }: { path: string; move: PathMove }): string {
  const top = isGlob(claim.path) ? /^[^*{]*\//.exec(claim.path)?.[0] : undefined;
  const folder = top && path.includes(top) ? path.slice(0, path.indexOf(top) + top.length) : undefined;
  if (folder && !move.now && !move.guess && !repo.files.has(folder.slice(0, -1)))
    return `: the folder ${folder} is gone, and its last match was deleted ${repo.when(move.commit)}`;
  const subject = isGlob(claim.path) ? `its last match, ${path}, was ` : '';
  const stem = path.replace(/(?<=[^/])\.\w+$/, '');
  if (!move.now && !move.guess && stem !== path && repo.files.isFolder(stem))
    return `: ${subject}deleted ${repo.when(move.commit)}; see the folder ${stem}/`;
  if (move.guess) return `: ${subject}deleted ${repo.when(move.commit)}, and may have become ${move.guess}`;
  if (move.now && move.isChain) return `: ${subject}renamed ${repo.when(move.commit)}, and is now ${move.now}`;
  return `: ${subject}${move.now ? `renamed to ${move.now}` : 'deleted'} ${repo.when(move.commit)}`;
}
