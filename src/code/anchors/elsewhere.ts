import { posix } from 'node:path';
import { gitList, listSources } from '../../git/index.ts';
import { only, unique } from '../../util/index.ts';
import { isSameLanguage } from '../languages.ts';
import { countWord } from '../words.ts';
import { type Anchor, bareName } from './anchor.ts';
import { ALIKE_NAMESAKE, type Located, likeness } from './likeness.ts';
import { definitionsAt } from './lookup.ts';
import type { CodeView } from './view.ts';

/** A definition just before it was removed. */
export interface LastSeen {
  path: string;
  symbol: string;
  /** The blob id of its file at that time. */
  blob?: string;
}

const MAX_CANDIDATES = 60;
export const MAX_VERSIONS = 400;

async function pendingPaths(view: CodeView): Promise<string[]> {
  if (!view.project.repository) return listSources(view.project);
  return (await view.history.changesIn(undefined)).filter(({ deleted }) => !deleted).map(({ path }) => path);
}

/** Finds a file by its hash, for a shallow clone or a file that was never committed. */
export async function findFileByHash(view: CodeView, { path, hash }: Anchor): Promise<Anchor | undefined> {
  const isNear = (other: string): boolean =>
    posix.basename(other) === posix.basename(path) ||
    (posix.dirname(other) === posix.dirname(path) && posix.extname(other) === posix.extname(path));
  const committed = await view.history.cached(`near ${path}`, async (tip) =>
    (gitList(view.project, ['ls-tree', '-r', '-z', '--name-only', tip]) ?? []).filter(isNear),
  );
  const pending = (await pendingPaths(view)).filter((other) => posix.extname(other) === posix.extname(path));
  const candidates = unique([...pending.filter(isNear), ...(committed ?? []), ...pending]).slice(0, MAX_CANDIDATES);
  const { hashFile } = await import('./symbols.ts');
  const found = only(
    candidates.filter((other) => view.read(other)?.trim() && hashFile(other, view.read(other) ?? '') === hash),
  );
  return found ? { path: found } : undefined;
}

const holdsNames = (text: string | undefined, symbol: string): boolean =>
  symbol.split('.').every((name) => countWord(text ?? '', name) > 0);

/** Every definition that has exactly this name now. */
async function namesakesOf(view: CodeView, { path: home, symbol = '' }: Anchor): Promise<Located[]> {
  const committed = await view.history.cached(`words ${symbol}`, async (tip) =>
    view.history.grep(symbol.split('.'), tip),
  );
  const files = unique([...(committed ?? []), ...(await pendingPaths(view))]).filter(
    (path) => isSameLanguage(path, home) && holdsNames(view.read(path), symbol),
  );
  const found: Located[] = [];
  for (const path of files.length <= MAX_CANDIDATES ? files : []) {
    const namesake = (await view.symbols(path)).find(({ name, isSecondary }) => name === symbol && !isSecondary);
    if (namesake) found.push({ path, symbol: namesake, text: view.read(path) ?? '' });
  }
  return found;
}

/** The hash finds a definition too: under its name in any file, or under any name in its own. */
export async function findSymbolByHash(
  view: CodeView,
  { path, symbol = '', hash }: Anchor,
): Promise<Anchor | undefined> {
  const own = (await view.symbols(path)).map((renamed) => ({ path, symbol: renamed }));
  const found = only(
    [...own, ...(await namesakesOf(view, { path, symbol }))].filter((other) => other.symbol.hash === hash),
  );
  return found && { path: found.path, symbol: found.symbol.name };
}

/** Whether no other file defined the name when this one first did. */
function wasOnlyDefinition(view: CodeView, { path, symbol }: LastSeen): Promise<boolean | undefined> {
  return view.history.cached(`only ${path}#${symbol}`, async (tip) => {
    const versions = await view.history.contents.withTexts((await view.history.changesTo(path)).slice(0, MAX_VERSIONS));
    const first = versions.findLast(({ newText = '' }) => countWord(newText, bareName(symbol)) > 0)?.commit?.id ?? tip;
    const others = view.history.grep(symbol.split('.'), first).filter((other) => other !== path);
    if (others.length > MAX_CANDIDATES) return false;
    for (const [index, text = ''] of view.history.contents
      .texts(others.map((other) => `${first}:./${other}`))
      .entries()) {
      if ((await view.symbolsIn(others[index] ?? '', text)).some((one) => one.name === symbol && !one.isSecondary))
        return false;
    }
    return true;
  });
}

/**
 * Code is often moved in two commits: copied in one and removed in another. This finds the copy, if it is like
 * the original, is now the only definition of that name, and did not exist when the original was written.
 */
export async function findLaterCopy(view: CodeView, seen: LastSeen): Promise<Anchor | undefined> {
  const copy = only(await namesakesOf(view, seen));
  if (!copy || !(await wasOnlyDefinition(view, seen))) return undefined;
  const [text = ''] = view.history.contents.texts([seen.blob]);
  const [symbol] = await definitionsAt(view, seen, text);
  const isAlike = symbol && likeness({ path: seen.path, symbol, text }, copy) >= ALIKE_NAMESAKE;
  return isAlike ? { path: copy.path, symbol: seen.symbol } : undefined;
}
