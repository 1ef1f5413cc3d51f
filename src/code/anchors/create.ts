import { gitList, listSources } from '../../git/index.ts';
import { lazy, only, unique } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import { mayDefine } from '../outline/guess.ts';
import { countWord } from '../words.ts';
import { type Anchor, type AnchoredSymbol, bareName, placeOf } from './anchor.ts';
import { symbolsNamed } from './lookup.ts';
import { hashFile } from './symbols.ts';
import { withoutUnshared } from './unshared.ts';
import type { CodeView } from './view.ts';

/** What a text says of the code. */
export interface Citations {
  /** The files and definitions that were named on purpose, from the project's root. */
  places: Anchor[];
  /** The paths found in the text. One may be only the end of a path. */
  paths: string[];
  /** The names to look for in the cited files. */
  names: string[];
  /** The names that are distinctive enough to look for in all the code. */
  rareNames: string[];
}

const MAX_FILES_PARSED = 8;
const MAX_FILES_SEARCHED = 400;
/** A field is rarely what a bare name means, and a block that adds methods to a type is no second type. */
const SKIPPED_KINDS = ['field', 'extension'];
const NOT_THE_PRODUCT =
  /(?:^|\/)(?:tests?|__tests__|spec|fixtures?|testdata|examples?|vendor|dist)\/|[._](?:test|spec|min|d)\.\w+$/;

const anchorTo = (path: string, { name, hash }: AnchoredSymbol): Anchor => ({ path, symbol: name, hash });

/** The anchors for a file, a folder or a definition as it is now. None when it does not exist. */
export async function anchorsAt(view: CodeView, { path, symbol }: Anchor): Promise<Anchor[]> {
  if (symbol) return symbolsNamed(await view.symbols(path), symbol).map((found) => anchorTo(path, found));
  if (!view.holds(path)) return [];
  const text = view.read(path);
  return [{ path, hash: text === undefined ? undefined : hashFile(path, text) }];
}

/** A name with several definitions is not anchored, since the choice would be a guess. */
async function soleDefinition(view: CodeView, name: string, paths: string[]): Promise<Anchor | undefined> {
  const found: Anchor[] = [];
  for (const path of paths) {
    const symbols = symbolsNamed(await view.symbols(path), name).filter(
      ({ kind, isSecondary }) => !isSecondary && !SKIPPED_KINDS.includes(kind),
    );
    found.push(...symbols.map((symbol) => anchorTo(path, symbol)));
  }
  return only(found) ?? only(found.filter(({ path }) => !NOT_THE_PRODUCT.test(path)));
}

async function definedAnywhere(view: CodeView, names: string[]): Promise<Anchor[]> {
  if (names.length === 0) return [];
  const { project } = view;
  const patterns = names.flatMap((name) => ['-e', bareName(name)]);
  const holders = project.repository
    ? (gitList(project, ['grep', '-z', '-l', '-I', '-w', '-F', '--untracked', ...patterns]) ?? [])
    : await listSources(project);
  const sources = holders.filter((path) => languageOf(path, '')?.outline).slice(0, MAX_FILES_SEARCHED);
  const found: Anchor[] = [];
  for (const name of names) {
    const likely = sources.filter((path) => {
      const text = view.read(path) ?? '';
      return text.includes(bareName(name)) && mayDefine(text, bareName(name));
    });
    const anchor = likely.length <= MAX_FILES_PARSED && (await soleDefinition(view, name, likely));
    if (anchor) found.push(anchor);
  }
  return found;
}

/** Anchors to all that is cited and exists. */
export async function createAnchors(view: CodeView, { places, paths, names, rareNames }: Citations): Promise<Anchor[]> {
  const everyFile = lazy(() => listSources(view.project));
  const mentioned: string[] = [];
  for (const path of paths) {
    const whole = view.holds(path) ? path : only((await everyFile()).filter((file) => file.endsWith(`/${path}`)));
    if (whole) mentioned.push(whole);
  }
  const anchors: Anchor[] = [];
  for (const place of places) anchors.push(...(await anchorsAt(view, place)));

  const files = unique([...places.map(({ path }) => path), ...mentioned]);
  const isAnchored = (name: string): boolean => anchors.some(({ symbol }) => `.${symbol}`.endsWith(`.${name}`));
  for (const name of names.filter((one) => !isAnchored(one))) {
    const holders = files.filter((path) => countWord(view.read(path) ?? '', bareName(name)) > 0);
    const anchor = await soleDefinition(view, name, holders.slice(0, MAX_FILES_PARSED));
    if (anchor) anchors.push(anchor);
  }
  anchors.push(
    ...(await definedAnywhere(
      view,
      rareNames.filter((name) => !isAnchored(name)),
    )),
  );
  // A file needs no anchor of its own when one of its definitions has one.
  for (const path of mentioned.filter((file) => !anchors.some((anchor) => anchor.path === file)))
    anchors.push(...(await anchorsAt(view, { path })));
  // `Cart.total` names the class only to say which `total`, and a class changes with any of its methods.
  const onlyQualifies = (anchor: Anchor): boolean =>
    !places.some((place) => placeOf(place) === placeOf(anchor)) &&
    anchors.some(({ path, symbol }) => path === anchor.path && symbol?.startsWith(`${anchor.symbol}.`));
  const wanted = anchors.filter((anchor) => !onlyQualifies(anchor));
  return withoutUnshared(view, [...new Map(wanted.map((anchor) => [placeOf(anchor), anchor])).values()]);
}
