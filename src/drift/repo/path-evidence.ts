// A page names many paths that are not meant to exist. These rules tell which of the missing ones are mistakes.
import { groupBy } from '../../util/index.ts';
import { looksInvented } from '../../wording/index.ts';
import { hasFileName, isGlob, isSourceFile } from '../claims/path-text.ts';
import { blockAt } from '../pages/blocks.ts';
import { folderOf, foldersUpFrom, isUnder, joinPath, skillFolderOf } from '../paths.ts';
import { mayBeElsewhere } from './borrowed.ts';
import { isTest } from './code-search.ts';
import type { MissingPath } from './missing-paths.ts';
import type { Repo } from './repo.ts';

/** The share of a drawn tree that must exist, or have existed, for it to be a picture of this project. */
const REAL_TREE = 0.7;
/** Fewer made-up entries than this may be typos in a drawing of this project. */
const SKETCHED_ENTRIES = 4;

/** Such a folder comes and goes with its files. */
const SCRATCH = /(?:^|\/)\.?(?:scratch|te?mp|drafts)$/;

/** For each drawn tree, how many of its entries are missing, and how many of those never existed. */
type TreeCounts = Map<unknown, { missing: number; invented: number }>;

export const byTree = (missing: Iterable<MissingPath>): Map<unknown, MissingPath[]> =>
  groupBy(missing, ({ claim }) => claim.tree);

export const countTrees = (missing: MissingPath[]): TreeCounts =>
  new Map(
    [...byTree(missing)].map(([tree, entries]) => [
      tree,
      { missing: entries.length, invented: entries.filter(({ kind }) => kind === 'never').length },
    ]),
  );

const isTopOfTree = ({ path, tree }: MissingPath['claim']): boolean =>
  tree?.every((entry) => isUnder(path, entry.path)) ?? false;

/** True when an entry matches a lost path only by chance: much of its tree never existed, or it names the checkout. */
function isChance({ claim }: MissingPath, counts: TreeCounts): boolean {
  const { missing = 0, invented = 0 } = counts.get(claim.tree) ?? {};
  const size = claim.tree?.length ?? Number.POSITIVE_INFINITY;
  const isSketch = invented * 2 > size || (invented >= SKETCHED_ENTRIES && size - invented < size * REAL_TREE);
  return isSketch || (missing * 2 <= size && isTopOfTree(claim));
}

/** False for a tree that is mostly made up, and for one that shows an earlier layout which is mostly gone. */
function showsThisProject(tree: unknown[], counts: TreeCounts): boolean {
  const { missing = 0, invented = 0 } = counts.get(tree) ?? {};
  return tree.length - invented >= tree.length * REAL_TREE && missing * 2 < tree.length;
}

/** True for a path that shows a form: `*-plan.md`, "use relative links (`./intro.md`)", or "create helpers in `helpers.go`". */
function isConvention({ path, stance, page, offset }: MissingPath['claim']): boolean {
  // Each user has a `settings.local.json`, which git often ignores by a rule of the user's own.
  if (/^\*[^/]*$|\.local\.(?:json|md)$/.test(path) || SCRATCH.test(path)) return true;
  // Beside `feat/` or `fix/`, such a word starts the name of a branch.
  if (
    /^(?:ci|docs|tests?|build|release)$/.test(path) &&
    /`(?:feat|feature|fix)\/`/.test(page.text.slice(Math.max(0, offset - 600), offset + 600))
  )
    return true;
  const before = page.text.slice(Math.max(0, offset - 100), offset);
  if (/\b(?:relative|absolute) (?:path|link|import)s?\W{0,4}(?:\(|like |e\.g\.,? )`$/.test(before)) return true;
  return (
    stance === 'tentative' &&
    !path.includes('/') &&
    /\b(?:create|named?|called|generated)\b(?:(?![.;:] ).)*$/i.test(before)
  );
}

/** True for a path that only heads a block of code, which is then what to write there. */
function headsSample({ page, offset, text }: MissingPath['claim']): boolean {
  const block = blockAt(page, offset);
  if (!block || page.blocks[page.blocks.indexOf(block) + 1]?.kind !== 'code') return false;
  return !/[\p{L}]/u.test(
    page.text
      .slice(block.start, block.end)
      .replace(text, '')
      .replace(/\bfile\b/i, ''),
  );
}

/** True for a folder that the text keeps documents in. Git drops a folder when it is empty. */
const isEmptied = ({ claim, fix }: MissingPath): boolean =>
  fix === undefined &&
  claim.stance === 'tentative' &&
  claim.text.endsWith('/') &&
  /\b(?:stored?|saved?|writ\w+|put|placed?|go|goes|kept|created?)\b[^.`]{0,40}\b(?:in|into|to|under) \W*$/i.test(
    claim.page.text.slice(Math.max(0, claim.offset - 80), claim.offset),
  ) &&
  !/(?:^|\/)(?:src|lib|app|internal|pkg|tests?)(?:\/|$)/.test(claim.path);

/** Whether history, or its letter case, shows a path to be wrong. */
export function isProven(missing: MissingPath, counts: TreeCounts): boolean {
  const { kind, claim, fix } = missing;
  if (kind === 'case') return claim.stance === 'asserted' || (claim.path.includes('/') && claim.stance !== 'denied');
  if (isConvention(claim) || isEmptied(missing)) return false;
  // A skill's example of a document or of data stays good when the file that it was taken from is deleted.
  if (claim.page.kind === 'skill' && claim.stance === 'tentative' && !isSourceFile(claim.path) && !fix) return false;
  // A placeholder name may stand for any file, even though a real file once had it.
  if (looksInvented(claim.path) && (!claim.path.includes('/') || claim.isUnmarked) && !claim.tree && fix === undefined)
    return false;
  return (
    kind === 'lost' &&
    (claim.stance !== 'denied' || (fix !== undefined && !missing.isGuess)) &&
    !isChance(missing, counts)
  );
}

/** True when the path starts in a folder that this project has, so that it cannot be meant for another. */
function startsInProject({ claim, readings }: MissingPath, repo: Repo): boolean {
  const [first = '', ...rest] = claim.path.replace(/^(?:\.{0,2}\/)+/, '').split('/');
  // Dot folders hold what tools write and what each user adds.
  if (rest.length === 0 || first.startsWith('.')) return false;
  const homes = readings.filter(({ base }) => claim.page.kind !== 'skill' || isUnder(skillFolderOf(claim.page), base));
  return homes.some(({ base, path }) =>
    repo.files.isFolder(claim.path.startsWith('..') ? folderOf(path) : joinPath(base, first)),
  );
}

/** True for `tests/provider/evals`, where several folders beside `provider` have an `evals`. */
function hasStandIn({ readings }: MissingPath, repo: Repo): boolean {
  return readings.some(({ path }) => {
    const standIn = foldersUpFrom(folderOf(path)).findLast((folder) => !repo.files.isFolder(folder));
    if (standIn === undefined) return false;
    const rest = path.slice(standIn.length);
    const twins = repo.files.endingWith(rest.slice(1));
    return twins.filter((twin) => folderOf(twin.slice(0, -rest.length)) === folderOf(standIn)).length > 1;
  });
}

/** True for a path below three folders that are all missing, which is a made-up example rather than a slip. */
const isFarFromAnything = ({ claim, readings }: MissingPath, repo: Repo): boolean =>
  !claim.tree &&
  readings.every(
    ({ path }) => foldersUpFrom(folderOf(path)).findIndex((folder) => !folder || repo.files.isFolder(folder)) >= 3,
  );

/** True for a folder that is not among source code. It may be waiting for its first file, and git lists no empty one. */
function mayBeEmpty({ claim, readings }: MissingPath, repo: Repo): boolean {
  const holdsCode = (folder: string): boolean =>
    !/(?:^|\/)(?:docs?)?$/.test(folder) && repo.files.files.some((file) => isUnder(folder, file) && isSourceFile(file));
  return claim.text.endsWith('/') && !claim.isReferral && !readings.some(({ path }) => holdsCode(folderOf(path)));
}

/** True for a file that a step says to change, which must exist even where the steps add something new. */
function isToBeEdited({ page, offset, path, stance }: MissingPath['claim']): boolean {
  const before = page.text.slice(page.text.lastIndexOf('\n', offset) + 1, offset);
  const edits =
    /\b(?:(?:update|edit|modify)(?: [\w-]+){0,4}|register(?: [\w-]+){0,4} in|add(?: [\w-]+){1,4} to(?: [\w-]+){0,3}) \**`$/i;
  const isExample = /\b(?:e\.g|examples?|like|such as|your|if|or|creat\w+|tests?)\b/i;
  return (
    stance === 'tentative' &&
    page.kind !== 'skill' &&
    hasFileName(path) &&
    edits.test(before) &&
    !isExample.test(before)
  );
}

/** True when a part of the path looks made up. The name of a folder that exists, such as `[id]`, is not. */
function hasPlaceholder({ claim: { path } }: MissingPath, repo: Repo): boolean {
  const real = foldersUpFrom(folderOf(path)).find((folder) => repo.files.isFolder(folder)) ?? '';
  return looksInvented(path.slice(real.length));
}

/** True for a tree's entry among tests, data or documents, where one made-up name often stands for a whole folder. */
const maySampleFolder = ({ claim: { path }, readings }: MissingPath): boolean =>
  (hasFileName(path) && !isSourceFile(path)) || isTest(readings[0]?.path ?? path);

/** Whether a path is clearly wrong even without evidence from history. */
export function isPlainlyWrong(missing: MissingPath, repo: Repo, counts: TreeCounts): boolean {
  const { claim, kind } = missing;
  if (claim.form === 'field') return true;
  if (/\.local\.\w+$/.test(claim.path)) return false;
  if ((claim.stance !== 'asserted' && !isToBeEdited(claim)) || isGlob(claim.path) || isConvention(claim)) return false;
  if (kind === 'never' && (hasPlaceholder(missing, repo) || hasStandIn(missing, repo) || headsSample(claim)))
    return false;
  if (claim.form === 'import')
    return claim.page.kind !== 'skill' && (claim.path.endsWith('.md') || startsInProject(missing, repo));
  if (kind === 'never' && (mayBeElsewhere(claim, repo) || isFarFromAnything(missing, repo))) return false;
  if (kind === 'never' && mayBeEmpty(missing, repo)) return false;
  if (
    claim.isReferral &&
    claim.page.kind !== 'skill' &&
    /^\w[^ ]*$/.test(claim.path) &&
    // A folder that this project never had may be a neighbouring repository.
    (kind !== 'never' || !claim.path.includes('/') || /^docs?\//.test(claim.path) || startsInProject(missing, repo)) &&
    (isSourceFile(claim.path) || claim.path.endsWith('.md'))
  )
    return true;
  if (claim.tree) {
    if (claim.page.kind === 'skill' || !showsThisProject(claim.tree, counts)) return false;
    if (kind === 'never' && maySampleFolder(missing)) return false;
    // The top of a tree may be the name of the checkout, or a stand-in for it.
    return !isTopOfTree(claim);
  }
  // `docs/new-intro` may be a branch, and `lib/util` a module.
  return startsInProject(missing, repo) && (hasFileName(claim.path) || claim.text.endsWith('/') || kind === 'older');
}

/** On a line that the branch adds, a missing source file or page is reported with no other evidence. */
export function isWrongOnNewLine({ claim, elsewhere }: MissingPath): boolean {
  const { path, stance, page, tree } = claim;
  if (stance !== 'asserted' || page.kind === 'skill' || tree || elsewhere.length > 0 || looksInvented(path))
    return false;
  return !isGlob(path) && !/^[./]|^[A-Z][a-z]+\.js$/.test(path) && (isSourceFile(path) || path.endsWith('.md'));
}
