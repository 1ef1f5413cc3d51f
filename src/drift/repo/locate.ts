import { unique } from '../../util/index.ts';
import type { PathClaim } from '../claims/claim.ts';
import { hasFileName, isGlob } from '../claims/path-text.ts';
import {
  folderOf,
  foldersUpFrom,
  isForeign,
  isUnder,
  joinPath,
  leavesProject,
  nameOf,
  pathFrom,
  skillFolderOf,
} from '../paths.ts';
import type { PathIndex } from './path-index.ts';

/** One way to read a claim: as `path`, counted from `base`. */
export interface Reading {
  base: string;
  path: string;
}

const MODULE_ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.py', '.rs', '.go', '.rb', '.vue', '.md'];

const checkoutTrees = new WeakMap<PathClaim[], boolean>();

/** True when most of a drawn tree exists only without its top folder, which then stands for the checkout. */
function startsAtCheckout({ tree = [], page }: PathClaim, files: PathIndex): boolean {
  const has = (path: string): boolean => files.has(joinPath(page.scope, path));
  const fits = ({ path }: PathClaim): boolean => !has(path) && has(path.slice(path.indexOf('/') + 1));
  const answer =
    checkoutTrees.get(tree) ??
    (tree.every(({ path }) => isUnder(tree[0]?.path ?? '', path)) && tree.filter(fits).length * 2 > tree.length);
  checkoutTrees.set(tree, answer);
  return answer;
}

/** Each place that a reader might take the claim to mean, likeliest first. */
export function readingsOf(claim: PathClaim, files: PathIndex): Reading[] {
  const { page, form, path, folders } = claim;
  const own = folderOf(page.path);
  const homes =
    form === 'link' || form === 'import' ? [own, page.scope, ''] : [page.scope, ...foldersUpFrom(page.scope), own];
  if (page.scaffold) homes.push(page.scaffold);
  // A skill's pages name its files from the skill's folder.
  if (page.kind === 'skill') homes.push(...foldersUpFrom(own));
  const named =
    form === 'link'
      ? []
      : folders.flatMap((folder) => {
          const direct = homes.map((home) => joinPath(home, folder)).find((candidate) => files.isFolder(candidate));
          return (
            direct ??
            files
              .endingWith(folder)
              .filter((candidate) => !isForeign(`${candidate}/`))
              .slice(0, 3)
          );
        });
  const bases = path.startsWith('/')
    ? [page.scope, '']
    : unique(form === 'argument' ? [...named, ...homes] : [...homes, ...named]);
  const readings = bases.map((base) => ({ base, path: joinPath(base, path.replace(/^\//, '')) }));
  // A tree may start with the name of the checkout's own folder.
  const [top = '', ...below] = path.split('/');
  const isBelowTop = form === 'tree' && below.length > 0;
  const isCheckout = isBelowTop && startsAtCheckout(claim, files);
  const isRootless = isCheckout || (isBelowTop && files.endingWith(top).length === 0);
  const rootless = isRootless ? bases.map((base) => ({ base, path: joinPath(base, below.join('/')) })) : [];
  const outside = page.savedAt ? own : page.scaffold;
  return [...(isCheckout ? [] : readings), ...rootless].filter(
    (reading) => !leavesProject(reading.path) || (outside !== undefined && isUnder(outside, reading.path)),
  );
}

/** The file that an import would load for this path: `lib/db` or `lib/db.js` for `lib/db.ts`. */
export function moduleSpellings(path: string): string[] {
  if (/\.[cm]?jsx?$/.test(path)) return [path.replace(/js(x?)$/, 'ts$1')];
  return hasFileName(path) ? [] : MODULE_ENDINGS.map((ending) => path + ending);
}

/** The paths that end the way the claim does. A page deep in the project most likely means its own folder. */
export function looseMatches({ path, page, form }: PathClaim, index: PathIndex): string[] {
  const tail = path.replace(/^(?:\.{0,2}\/)+/, '');
  if (isGlob(tail)) return index.matching(tail);
  const tails = form === 'tree' && tail.includes('/') ? [tail, tail.slice(tail.indexOf('/') + 1)] : [tail];
  const matches = tails.map((one) => index.endingWith(one)).find((found) => found.length > 0) ?? [];
  const own = matches.filter((match) => isUnder(page.scope, match));
  return own.length > 0 ? own : matches;
}

/** How the claim would name `target`, keeping its style. Undefined when the page would need more than new words. */
export function rewrite(claim: PathClaim, reading: Reading, target: string): string | undefined {
  const { text, form } = claim;
  const slash = text.endsWith('/') ? '/' : '';
  if (form === 'tree') {
    const parent = reading.path.slice(0, reading.path.length - text.replace(/^\.?\/|\/$/g, '').length);
    return target.startsWith(parent) ? target.slice(parent.length) + slash : undefined;
  }
  // A link that resolves only from a parent folder never worked, and would not work after the repair.
  if (
    form === 'link' &&
    reading.base !== '' &&
    reading.base !== claim.page.scope &&
    reading.base !== claim.page.scaffold &&
    reading.base !== skillFolderOf(claim.page)
  )
    reading = { ...reading, base: folderOf(claim.page.path) };
  const keepsBase =
    isUnder(reading.base, target) ||
    form === 'link' ||
    form === 'import' ||
    form === 'argument' ||
    text.startsWith('..');
  const isBare = form === 'code' && !text.includes('/') && reading.base !== '' && nameOf(target) !== text;
  const path =
    isBare && folderOf(target) === reading.base ? nameOf(target) : keepsBase ? pathFrom(reading.base, target) : target;
  const lead = path.startsWith('..') ? '' : (/^\.?[\\/]/.exec(text)?.[0] ?? '');
  if (form === 'link') {
    const line = /(?<=\.\w+):\d[\d:-]*$/.exec(text)?.[0] ?? '';
    return (
      lead +
      (text.includes(' ')
        ? path
        : path.replace(/[ ()%#?]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)) +
      slash +
      line
    );
  }
  // A name that would end the code span, split the argument or break the YAML needs a person.
  if ((form === 'code' ? /[`|\n]/ : /[^\p{L}\p{N}_./@+-]/u).test(path)) return undefined;
  return lead + (text.includes('\\') ? path.replaceAll('/', '\\') : path) + slash;
}
