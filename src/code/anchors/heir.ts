import { type FileChange, only } from '../../project/index.ts';
import { isSameLanguage } from '../languages.ts';
import { nearestTo } from '../successors.ts';
import { countWord } from '../words.ts';
import type { AnchoredSymbol } from './anchor.ts';
import { type Anchor, bareName } from './anchor.ts';
import { DISTINCTIVE, isSameNamesake, type Located, likeness, shareWithin, TELLING_SIZE } from './likeness.ts';
import { changesBeside, readVersions, successorOf, type Versions } from './versions.ts';
import type { CodeView } from './view.ts';

const MAX_FILES_READ = 2000;
/** In a larger change, a definition under another name is looked for only in its own file. */
const MAX_FILES_PARSED = 20;
/** How alike it must be, by how much of its name it keeps. */
const ALIKE = { kindredOwner: 0.3, otherOwner: 0.6, otherName: 0.7 };
/** Between two candidates with other names. */
const CLEAR_LEAD = 0.1;

const ownerOf = ({ name }: AnchoredSymbol): string => name.slice(0, Math.max(0, name.lastIndexOf('.'))).toLowerCase();
const spelling = (name: string): string => name.toLowerCase().replaceAll('_', '');

/** How surely `heir` is `old` in another place; 0 when it is not. A kept name outweighs a like body. */
function claimOf(old: Located, heir: Located, isAtHome: boolean): number {
  const [was, is] = [old.symbol, heir.symbol];
  if (is.isSecondary && !was.isSecondary) return 0;
  // Exporting a name changes its case in Go, and its underscore in Python.
  const keepsName = spelling(bareName(was.name)) === spelling(bareName(is.name));
  const isTelling = was.size >= TELLING_SIZE;
  if (!keepsName && was.hash !== is.hash && (was.kind !== is.kind || !isTelling)) return 0;
  const alike = likeness(old, heir);
  if (was.name === is.name) return isAtHome || isSameNamesake(old, heir) ? 3 + alike : 0;
  const [owner, newOwner] = [ownerOf(was), ownerOf(is)];
  const isKindred = owner === newOwner || (owner && newOwner && (owner.includes(newOwner) || newOwner.includes(owner)));
  if (keepsName && isKindred) return alike >= ALIKE.kindredOwner || (isAtHome && owner) ? 2 + alike : 0;
  if (keepsName && isAtHome) return alike >= ALIKE.kindredOwner ? 1 + alike : 0;
  if (keepsName && DISTINCTIVE.test(bareName(was.name)))
    return Math.max(alike, shareWithin(old, heir)) >= ALIKE.otherOwner ? 1 + alike : 0;
  if (keepsName) return alike >= ALIKE.otherOwner && isTelling ? 1 + alike : 0;
  return alike >= ALIKE.otherName && (isTelling || (isAtHome && was.kind !== 'field')) ? alike : 0;
}

/** A line such as `logger = getLogger(__name__)` stands in many files, and does not move from one to another. */
function isBoilerplate(view: CodeView, { commit }: Versions, { symbol, text }: Located): boolean {
  const line = text.slice(symbol.start, symbol.end).trim();
  const before = commit ? `${commit.id}^` : view.past.tip();
  if (!before || symbol.size >= TELLING_SIZE || line.includes('\n')) return false;
  return view.past.grep([line], before).length > 1;
}

/** What another file brought along when it was renamed is not new. */
async function cameWithItsFile(view: CodeView, heir: Located, others: Versions[]): Promise<boolean> {
  const name = bareName(heir.symbol.name);
  for (const other of others.filter(({ deleted, oldText = '' }) => deleted && countWord(oldText, name) > 0)) {
    const hadIt = (await view.symbolsIn(other.path, other.oldText)).some((symbol) => symbol.name === heir.symbol.name);
    if (hadIt && (await successorOf(view, other)) === heir.path) return true;
  }
  return false;
}

async function addedBy(view: CodeView, { path, commit, oldText, newText = '' }: Versions): Promise<Located[]> {
  const before = new Set((await view.symbolsIn(path, oldText)).map(({ name }) => name));
  const after = await view.symbolsIn(path, newText, commit ? 'past' : 'now');
  return after.filter(({ name }) => !before.has(name)).map((symbol) => ({ path, symbol, text: newText }));
}

/**
 * What a definition became in the change that removed it. Only what that change added can be it:
 * a namesake or a copy that was there before is something else.
 */
export async function findHeir(view: CodeView, loss: Versions, symbol: AnchoredSymbol): Promise<Anchor | undefined> {
  const old = { path: loss.path, symbol, text: loss.oldText ?? '' };
  const home = loss.deleted ? await successorOf(view, loss) : loss.path;
  const isSource = ({ path }: FileChange): boolean => path === home || isSameLanguage(path, loss.path);
  const changes = readVersions(view, (await changesBeside(view, loss)).filter(isSource).slice(0, MAX_FILES_READ));
  const mayHoldIt = ({ path, oldText, newText = oldText }: Versions): boolean =>
    newText !== oldText &&
    (path === home ||
      changes.length <= MAX_FILES_PARSED ||
      countWord(spelling(newText ?? ''), spelling(bareName(symbol.name))) > 0);
  const others = changes.filter(({ path }) => path !== loss.path);
  const claims: { heir: Located; claim: number }[] = [];
  for (const change of changes.filter(mayHoldIt)) {
    for (const heir of await addedBy(view, change)) {
      const claim = claimOf(old, heir, heir.path === home);
      if (claim > 0 && (heir.path === home || !(await cameWithItsFile(view, heir, others))))
        claims.push({ heir, claim });
    }
  }
  const best = Math.max(...claims.map(({ claim }) => claim));
  const rivals = claims.filter(({ claim }) => (best >= 1 ? claim === best : best - claim < CLEAR_LEAD));
  const heirs = rivals.map(({ heir }) => heir);
  const atHome = heirs.filter(({ path }) => path === home);
  const winner = atHome.length > 0 ? only(atHome) : nearestTo(loss.path, heirs);
  if (!winner || (winner.path !== home && isBoilerplate(view, loss, old))) return undefined;
  return { path: winner.path, symbol: winner.symbol.name };
}
