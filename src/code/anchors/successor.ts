import { type FileChange, findSuccessor, nearestTo, similarity, type TextChange } from '../../git/index.ts';
import { escapeRegExp, lazy, only, unique } from '../../util/index.ts';
import { isSameLanguage } from '../languages.ts';
import { stripComments } from '../lexer/index.ts';
import { declaredOn, declares, guessDefinition } from '../outline/guess.ts';
import { countWord } from '../words.ts';
import { type Anchor, type AnchoredSymbol, bareName } from './anchor.ts';
import {
  DISTINCTIVE,
  isSameNamesake,
  type Located,
  likeness,
  MIN_COMPARED_TOKENS,
  shareWithin,
  tokenPairs,
} from './likeness.ts';
import type { CodeView } from './view.ts';

const MAX_FILES_READ = 2000;
/** In a larger change, a definition under another name is looked for only in its own file. */
const MAX_FILES_PARSED = 20;
/** The less of its name a candidate keeps, the more similar to the old definition it must be. */
const ALIKE = { relatedOwner: 0.3, otherOwner: 0.6, otherName: 0.7, guessed: 0.55 };
/** Definitions whose lengths differ by more than both of these together cannot be alike enough for a guess. */
const SIZE_GAP = { share: 0.55, chars: 80 };
/** The best of two candidates with other names must lead by this much. */
const CLEAR_LEAD = 0.1;

const ownerOf = ({ name }: AnchoredSymbol): string => name.slice(0, Math.max(0, name.lastIndexOf('.'))).toLowerCase();
const spelling = (name: string): string => name.toLowerCase().replaceAll('_', '');

/** The confidence that `candidate` is `old` after a move, or 0. The same name outweighs a similar body. */
function scoreOf(old: Located, candidate: Located, isInSameFile: boolean): number {
  const [was, is] = [old.symbol, candidate.symbol];
  if (is.isSecondary && !was.isSecondary) return 0;
  // Exporting a name changes its case in Go, and its underscore in Python.
  const keepsName = spelling(bareName(was.name)) === spelling(bareName(is.name));
  const isLongEnough = was.size >= MIN_COMPARED_TOKENS;
  if (!keepsName && was.hash !== is.hash && (was.kind !== is.kind || !isLongEnough)) return 0;
  const alike = likeness(old, candidate);
  if (was.name === is.name) return isInSameFile || isSameNamesake(old, candidate) ? 3 + alike : 0;
  const [owner, newOwner] = [ownerOf(was), ownerOf(is)];
  const hasRelatedOwner =
    owner === newOwner || (owner && newOwner && (owner.includes(newOwner) || newOwner.includes(owner)));
  if (keepsName && hasRelatedOwner) return alike >= ALIKE.relatedOwner || (isInSameFile && owner) ? 2 + alike : 0;
  if (keepsName && isInSameFile) return alike >= ALIKE.relatedOwner ? 1 + alike : 0;
  if (keepsName && DISTINCTIVE.test(bareName(was.name)))
    return Math.max(alike, shareWithin(old, candidate)) >= ALIKE.otherOwner ? 1 + alike : 0;
  if (keepsName) return alike >= ALIKE.otherOwner && isLongEnough ? 1 + alike : 0;
  return alike >= ALIKE.otherName && (isLongEnough || (isInSameFile && was.kind !== 'field')) ? alike : 0;
}

/** A line such as `logger = getLogger(__name__)` occurs in many files, and does not move from one to another. */
function isBoilerplate(view: CodeView, { commit }: TextChange, { symbol, text }: Located): boolean {
  const line = text.slice(symbol.start, symbol.end).trim();
  const before = commit ? `${commit.id}^` : view.history.tip();
  if (!before || symbol.size >= MIN_COMPARED_TOKENS || line.includes('\n')) return false;
  return view.history.grep([line], before).length > 1;
}

/** A definition that was already in a file which this change renamed is not new. */
async function cameWithItsFile(view: CodeView, candidate: Located, others: TextChange[]): Promise<boolean> {
  const name = bareName(candidate.symbol.name);
  for (const other of others.filter(({ deleted, oldText = '' }) => deleted && countWord(oldText, name) > 0)) {
    const hadIt = (await view.symbolsIn(other.path, other.oldText)).some(
      (symbol) => symbol.name === candidate.symbol.name,
    );
    if (hadIt && (await findSuccessor(view.history, other)) === candidate.path) return true;
  }
  return false;
}

async function addedBy(view: CodeView, { path, commit, oldText, newText = '' }: TextChange): Promise<Located[]> {
  const before = new Set((await view.symbolsIn(path, oldText)).map(({ name }) => name));
  const after = await view.symbolsIn(path, newText, commit ? 'past' : 'now');
  return after.filter(({ name }) => !before.has(name)).map((symbol) => ({ path, symbol, text: newText }));
}

/** The other changes made with a removal, and those worth parsing. `home` is the removal's file, after any rename. */
async function changesBeside(
  { history }: CodeView,
  removal: FileChange,
  name: string,
  maxFiles = MAX_FILES_READ,
): Promise<{ home?: string; changes: TextChange[]; likely: TextChange[] }> {
  const home = removal.deleted ? await findSuccessor(history, removal) : removal.path;
  const all = await history.changesIn(removal.commit?.id);
  const sources = all.filter(({ path }) => path === home || isSameLanguage(path, removal.path));
  const changes = await history.contents.withTexts(
    sources.filter(({ path }, index) => path === home || index < maxFiles),
  );
  const anySpelling = new RegExp(`(?<![\\w$])_*${[...spelling(name)].map(escapeRegExp).join('_*')}_*(?![\\w$])`, 'i');
  const likely = changes.filter(
    ({ path, oldText, newText }) =>
      newText &&
      newText !== oldText &&
      (path === home || changes.length <= MAX_FILES_PARSED || anySpelling.test(newText)),
  );
  return { home, changes, likely };
}

const sizeOf = (code: string): number => code.replace(/\s+/g, '').length;

/** Each name that a change seems to declare anew, with its code. */
function guessAdded({
  path,
  oldText = '',
  newText = '',
}: TextChange): { word: string; size: number; pairs: () => string }[] {
  const oldLines = new Set(oldText.split('\n'));
  const newLines = unique(newText.split('\n')).filter((line) => !oldLines.has(line));
  const words = newLines.flatMap(declaredOn);
  const after = words.length > 0 ? stripComments(path, newText) : '';
  return unique(words).flatMap((word) => {
    const added = guessDefinition(after, word);
    return added && !declares(oldText, word)
      ? { word, size: sizeOf(added), pairs: lazy(() => tokenPairs(path, added, word)) }
      : [];
  });
}

/** Guesses are cached, since one commit often removes many names, and its files would be read again for each. */
const guesses = new WeakMap<CodeView, Map<string, ReturnType<typeof guessAdded>>>();

/** Guesses, with no parser, whether the change that removed `code` declared something like it. Most do not. */
export async function mayHaveSuccessor(
  view: CodeView,
  removal: FileChange,
  name: string,
  code: string,
): Promise<boolean> {
  const [before, ownSize] = [tokenPairs(removal.path, code, name), sizeOf(code)];
  // Each text is compared with many others, and its lines are counted once.
  const linesOf = view.history.contents.linesOf;
  const isAlike = ({ size, pairs }: ReturnType<typeof guessAdded>[number]): boolean =>
    Math.abs(size - ownSize) <= Math.max(size, ownSize) * SIZE_GAP.share + SIZE_GAP.chars &&
    similarity(before, pairs(), linesOf) >= ALIKE.guessed;
  const known = guesses.get(view) ?? new Map<string, ReturnType<typeof guessAdded>>();
  guesses.set(view, known);
  return (await changesBeside(view, removal, name, MAX_FILES_READ / 10)).likely.some((change) => {
    const key = `${change.commit?.id} ${change.before} ${change.path}`;
    const added = known.get(key) ?? guessAdded(change);
    known.set(key, added);
    return added.some((one) => spelling(one.word) === spelling(name) || isAlike(one));
  });
}

/**
 * What a definition became in the change that removed it. Only code that this change added counts, and not an older
 * copy or an older definition with the same name.
 */
export async function findSuccessorSymbol(
  view: CodeView,
  removal: TextChange,
  symbol: AnchoredSymbol,
): Promise<Anchor | undefined> {
  const old = { path: removal.path, symbol, text: removal.oldText ?? '' };
  const { home, changes, likely } = await changesBeside(view, removal, bareName(symbol.name));
  const others = changes.filter(({ path }) => path !== removal.path);
  const scored: { candidate: Located; score: number }[] = [];
  for (const change of likely) {
    for (const candidate of await addedBy(view, change)) {
      const score = scoreOf(old, candidate, candidate.path === home);
      if (score > 0 && (candidate.path === home || !(await cameWithItsFile(view, candidate, others))))
        scored.push({ candidate, score });
    }
  }
  const best = Math.max(...scored.map(({ score }) => score));
  const rivals = scored.filter(({ score }) => (best >= 1 ? score === best : best - score < CLEAR_LEAD));
  const finalists = rivals.map(({ candidate }) => candidate);
  const inSameFile = finalists.filter(({ path }) => path === home);
  const winner = inSameFile.length > 0 ? only(inSameFile) : nearestTo(removal.path, finalists);
  if (!winner || (winner.path !== home && isBoilerplate(view, removal, old))) return undefined;
  return { path: winner.path, symbol: winner.symbol.name };
}
