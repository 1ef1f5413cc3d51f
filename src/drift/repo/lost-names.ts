import { countWord, declares, follow, followRename, stripComments } from '../../code/index.ts';
import { type Commit, type FileChange, findLosses, type Holder, timeOf } from '../../git/index.ts';
import { lazy, only, unique } from '../../util/index.ts';
import type { NameClaim } from '../claims/claim.ts';
import { isEnvironmentVariable } from '../claims/names.ts';
import { isForeign } from '../paths.ts';
import { codeIn, isCode, isTest } from './code-search.ts';
import { narrations } from './narration.ts';
import type { Repo } from './repo.ts';
import { MAX_SOURCE_BYTES } from './snapshot.ts';
import { WordFinder } from './word-finder.ts';

/** A version of a file that held a name. */
interface PastOccurrence {
  path: string;
  /** The last time at which the file is known to have held the name. */
  time: number;
  isDeclared: boolean;
}

export interface LostName {
  claim: NameClaim;
  /** Where it was when the line was written, or later. Undefined if it was nowhere. */
  was?: PastOccurrence;
  /** What history says, worded as the end of a message. */
  evidence: string;
  renamedTo?: string;
  /** The commit that took it out of the code. */
  removal?: Commit;
}

type Removal = Pick<LostName, 'evidence' | 'renamedTo' | 'removal'>;

const BLOBS_AT_ONCE = 2000;
const MAX_FILES_PER_NAME = 3;
const MAX_SIGHTINGS = 60;
/** Data, pages and examples use names, and do not define them. */
const ONLY_USES_NAMES = /\.(?:json|html?|xml)$|(?:^|\/)(?:\.mixai|examples?|docs|dist)\//;

const bare = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

const isFixtureName = (name: string): boolean => /^(?!test)[a-z_]+$/.test(name);

/** Holds a name when its code, without the comments, passes the test. */
const holderBy =
  (test: (code: string, name: string) => boolean): Holder =>
  (path, text) => {
    const code = lazy(() => stripComments(path, text));
    return (name) => text.includes(name) && test(code(), name);
  };

const mentions = (code: string, name: string): boolean => countWord(code, name) > 0;

/**
 * Looks for names in the code as it was at these commits. Only files that have changed since can hold
 * a name that is now gone, so it reads those, and each version once.
 */
async function sightingsAt(repo: Repo, commits: Commit[], names: string[]): Promise<Map<string, PastOccurrence[]>> {
  const { history } = repo;
  const [differences, ...replaced] = await Promise.all([
    history.compare(commits.map(({ id }) => `${id} ${history.tip()}`)),
    ...commits.map(({ id }) => history.changesIn(id)),
  ]);
  const versions = new Map<string, { path: string; time: number }>();
  const note = (id: string | undefined, change: FileChange): void => {
    if (!id || timeOf(change) <= (versions.get(id)?.time ?? -1)) return;
    if (versions.has(id) || (isCode(change.path) && !isForeign(change.path) && !ONLY_USES_NAMES.test(change.path)))
      versions.set(id, { path: change.path, time: timeOf(change) });
  };
  for (const change of differences) note(change.after, change);
  // The commit that wrote a line may also have changed the code that the line was written from.
  for (const change of [...replaced.flat(), ...history.uncommitted()]) note(change.before, change);

  const finder = new WordFinder(names);
  const sightings = new Map(names.map((name): [string, PastOccurrence[]] => [name, []]));
  const all = [...versions].sort(([, a], [, b]) => b.time - a.time || 0).map(([id]) => id);
  for (let first = 0; first < all.length; first += BLOBS_AT_ONCE) {
    const ids = all.slice(first, first + BLOBS_AT_ONCE);
    for (const [index, bytes] of (await history.blobs(ids)).entries()) {
      const version = versions.get(ids[index] ?? '');
      if (!version || !bytes || bytes.length > MAX_SOURCE_BYTES) continue;
      const code = lazy(() => codeIn(version.path, bytes));
      for (const name of finder.findIn(bytes)) {
        // Versions come newest first, and an older one of the same file adds nothing.
        const known = sightings.get(name) ?? [];
        if (known.length >= MAX_SIGHTINGS || known.some(({ path }) => path === version.path)) continue;
        if (mentions(code(), name)) known.push({ ...version, isDeclared: declares(code(), name) });
      }
    }
  }
  return sightings;
}

/** The pieces from which code may put an environment variable's name together, and its lower-case twin. */
function piecesOf(name: string): string[] {
  if (!isEnvironmentVariable(name)) return [];
  const cuts = [...name.matchAll(/_/g)].map(({ index }) => index);
  const tails = cuts.flatMap((cut) => ['}', '"', "'", '%s'].map((before) => before + name.slice(cut)));
  return [name.toLowerCase(), ...tails];
}

/**
 * The claims whose name is nowhere in the code, or lives on only in tests, each with what history knows.
 * Those that history never saw are left out, unless `withUnseen` is set.
 */
export async function findLostNames(repo: Repo, claims: NameClaim[], withUnseen: boolean): Promise<LostName[]> {
  // Git traces the pages while the code is searched.
  if (claims.length > 0) void repo.pageHistory.edits();
  const inSource = await repo.code.find(
    claims.map(({ text }) => text),
    'source',
  );
  const missing = claims.filter((claim) => !inSource.has(claim.text) && claim.stance !== 'absent');
  if (missing.length === 0) return [];
  const names = unique(missing.map(({ text }) => text));
  const origins = await repo.pageHistory.origins(missing);
  const sightings = await sightingsAt(repo, unique([...origins.values()].flatMap((origin) => origin ?? [])), names);
  const rank = ({ isDeclared, path }: PastOccurrence): number => Number(isDeclared) + 2 * Number(!isTest(path));
  const sightingsFor = (claim: NameClaim): PastOccurrence[] =>
    (sightings.get(claim.text) ?? [])
      .filter(({ time }) => time >= timeOf({ commit: origins.get(claim) }))
      // Tests use many names, and define only their own helpers and cases.
      .filter(({ path, isDeclared }) => !isTest(path) || (isDeclared && !isFixtureName(claim.text)))
      .sort((a, b) => rank(b) - rank(a));
  const suspects = missing.filter((claim) => withUnseen || sightingsFor(claim).length > 0);
  const sought = unique(suspects.map(({ text }) => text));
  const inTests = await repo.code.find(sought, 'tests');
  const pieces = await repo.code.find(sought.flatMap(piecesOf), 'source');
  const lost = suspects.flatMap((claim) => {
    const [was] = sightingsFor(claim);
    // A mock can outlive the code that it replaced.
    const leftTheSource = was?.isDeclared && !isTest(was.path);
    if ((inTests.has(claim.text) && !leftTheSource) || piecesOf(claim.text).some((piece) => pieces.has(piece)))
      return [];
    return { claim, was };
  });

  const filesOf = (name: string): string[] =>
    unique((sightings.get(name) ?? []).toSorted((a, b) => rank(b) - rank(a)).map(({ path }) => path)).slice(
      0,
      MAX_FILES_PER_NAME,
    );
  const traced = lost.filter(({ was }) => was);
  const since = traced.reduce(
    (earliest, { claim }) => Math.min(earliest, origins.get(claim)?.time ?? earliest),
    Number.POSITIVE_INFINITY,
  );
  const removals = await removalsOf(
    repo,
    new Map(unique(traced.map(({ claim }) => claim.text)).map((name) => [name, filesOf(name)])),
    since,
  );
  const isNarrated = await narrations(repo.pageHistory);
  return lost
    .map(({ claim, was }): LostName => ({ claim, was, evidence: '', ...(was && removals.get(claim.text)) }))
    .filter(({ claim, removal }) => !isNarrated(claim, removal));
}

/** When each name left its files, and what it was renamed to. */
async function removalsOf(repo: Repo, files: Map<string, string[]>, since: number): Promise<Map<string, Removal>> {
  const paths = unique([...files.values()].flat());
  const moves = await repo.follow(paths);
  const currentPath = (path: string): string => moves.get(path)?.now ?? path;
  const searched = [...paths, ...paths.map(currentPath)];
  const losses = await findLosses(repo.history, [...files.keys()], searched, holderBy(mentions), since);
  const removals = [...files].map(async ([name, [home = '']]): Promise<[string, Removal]> => {
    const own = losses.get(name) ?? [];
    const loss = own.find(({ path }) => currentPath(path) === currentPath(home)) ?? own[0];
    if (!loss) return [name, { evidence: `: it was in ${home}` }];
    const successor = await followRename(repo.view, name, loss, repo.code.codeOf(currentPath(loss.path)));
    // One option of a library in the place of another is no rename.
    const isOwn = holderBy(declares)(loss.path, loss.oldText)(name) || isEnvironmentVariable(name);
    const renamedTo = isOwn || bare(name) === bare(successor ?? '') ? successor : undefined;
    const what = renamedTo ? `renamed to ${renamedTo}` : `removed from ${loss.path}`;
    return [name, { renamedTo, removal: loss.commit, evidence: `: ${what} ${repo.when(loss.commit)}` }];
  });
  return new Map(await Promise.all(removals));
}

export interface MovedName {
  claim: NameClaim;
  /** The file that the page names. */
  from: string;
  /** The file that it moved to, when that is certain. */
  to?: string;
  commit?: Commit;
}

/** The claims that put a name in a file which declared it once, and no longer does. */
export async function findMovedNames(repo: Repo, claims: NameClaim[]): Promise<MovedName[]> {
  const misplaced = claims.flatMap((claim) => {
    const from =
      claim.file &&
      claim.stance !== 'absent' &&
      (repo.resolve(claim.file) ?? only(repo.files.endingWith(claim.file.path)));
    return from && !declares(repo.code.codeOf(from), claim.text) ? { claim, from } : [];
  });
  const names = unique(misplaced.map(({ claim }) => claim.text));
  const files = misplaced.map(({ from }) => from);
  const losses = await findLosses(repo.history, names, files, holderBy(declares));
  const lost = misplaced.flatMap(({ claim, from }) => {
    const loss = losses.get(claim.text)?.find(({ path }) => path === from);
    return loss ? { claim, from, loss } : [];
  });
  const holders = repo.code.filesWith(unique(lost.map(({ claim }) => claim.text)));
  const moved = lost.map(async ({ claim, from, loss }) => {
    const others = (holders.get(claim.text) ?? []).filter(
      ({ path, code }) => isTest(path) === isTest(from) && declares(code, claim.text),
    );
    if (others.length === 0) return [];
    const { now, isKnown } = await follow(repo.view, { path: from, symbol: claim.text }, loss);
    // Where no parser lists the name, the one other file that declares it is all there is to go by.
    const to = isKnown ? others.find(({ path }) => path === now?.path) : only(others);
    return { claim, from, to: to?.path, commit: loss.commit };
  });
  return (await Promise.all(moved)).flat();
}
