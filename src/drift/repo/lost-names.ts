import {
  countWord,
  declares,
  followRename,
  guessDefinition,
  isSameLanguage,
  languageOf,
  type Rename,
  stripComments,
} from '../../code/index.ts';
import { type Commit, findLosses, type Holder } from '../../git/index.ts';
import { lazy, unique } from '../../util/index.ts';
import { mayChangeSense, wordsOfName } from '../../wording/index.ts';
import type { NameClaim } from '../claims/claim.ts';
import { isEnvironmentVariable } from '../claims/names.ts';
import { blockAt } from '../pages/blocks.ts';
import { isTest, type WordTest } from './code-search.ts';
import {
  type Definition,
  definitionIn,
  definitionOf,
  type Home,
  isEnvironmentFile,
  mayDefineNames,
  mayHoldDefinitions,
  usesName,
} from './definitions.ts';
import { inDeletedFiles } from './deleted-names.ts';
import { isHook } from './hooks.ts';
import { extractions, narrations } from './narration.ts';
import type { Question, Written } from './past.ts';
import type { Repo } from './repo.ts';

export interface LostName {
  claim: NameClaim;
  /** Where the name was when the line was written. Undefined if the code did not have it. */
  was?: Written<Home>;
  /** What history says, worded as the end of a message. */
  evidence: string;
  renamedTo?: Rename;
  /** True when only boilerplate or a file's name ties the new name to the old, or when it may mean something else. */
  mayBeUnrelated?: boolean;
  /** The commit that removed the name from the code. */
  removal?: Commit;
}

/** A lost name, perhaps before history was asked how it went. */
export type Suspect = Pick<LostName, 'claim' | 'was' | 'renamedTo'>;

interface Wishes {
  withUses: boolean;
  /** Asks for a name although the project never defined it. */
  isWanted(claim: NameClaim): boolean;
  /** False saves the search for a removal that would not be reported. */
  mayBeReported(suspect: Suspect): boolean;
}

type Removal = Pick<LostName, 'evidence' | 'renamedTo' | 'mayBeUnrelated' | 'removal'>;

const ENDINGS: Record<string, string> = { typescript: 'ts', javascript: 'js', python: 'py', rust: 'rs', ruby: 'rb' };
/** A definition with such a body is like any other stub. */
const STUB = /^(?:\s*def .*\n|.*\).*\{)(?:[\s;}]|\b(?:pass|end|return|true|false|nil|null|None|True|False)\b|\.\.\.)*$/;
const MAX_FILES_PER_NAME = 3;
const STRONGEST_FIRST = ['declares', 'field', 'registers'] as const;

const USED: WordTest = { name: 'uses', passes: ({ path, code }, name) => usesName(path, code, name) };
const DEFINED: WordTest = { name: 'defines', passes: ({ code }, name) => definitionIn(code, name) !== undefined };
export const DECLARED: WordTest = { name: 'declares', passes: ({ code }, name) => declares(code, name) };

/** Builds a `Holder` that applies the test to a file's code, without its comments. */
export const holderBy =
  (test: (code: string, name: string, path: string) => boolean): Holder =>
  (path, text) => {
    const code = lazy(() => stripComments(path, text));
    return (name) => text.includes(name) && test(code(), name, path);
  };

const homeOfName = (withUses: boolean): Question<NameClaim, Home> => ({
  looksBack: ({ stance, inSample, isUnmarked, page, offset, text }) =>
    isUnmarked ? page.text[offset + text.length] === '(' : stance === 'asserted' && !inSample && page.kind !== 'skill',
  key: ({ text, file }) => ['name', text, withUses, file !== undefined],
  async ask(tree, { text, file: placed }): Promise<Home | undefined> {
    const files = (await tree.changedFilesWith(text, withUses || placed ? undefined : mayHoldDefinitions)).toSorted(
      (a, b) => Number(isTest(a.path)) - Number(isTest(b.path)),
    );
    const homeIn = (some: typeof files, definition?: Definition): Home | undefined =>
      some[0] && { paths: some.slice(0, MAX_FILES_PER_NAME).map(({ path }) => path), definition };
    const definitions = new Map(files.map((file) => [file, definitionOf(file, text)]));
    const declaring = files.filter((file) => definitions.get(file));
    const isDeclared = [...definitions.values()].includes('declares');
    if (isDeclared && isHook(text, declaring, files)) return undefined;
    for (const definition of STRONGEST_FIRST) {
      const home = homeIn(
        files.filter((file) => definitions.get(file) === definition),
        definition,
      );
      if (home) return home;
    }
    // A name that the page puts in a file is reported in any case, and a use tells when it went.
    const isUse = (file: (typeof files)[number]): boolean =>
      Boolean(placed || !isTest(file.path)) && USED.passes(file, text);
    return withUses || placed ? homeIn(files.filter(isUse)) : undefined;
  },
});

/** A function in a Go sample is not the TypeScript one of the same name. */
function isOtherLanguage({ inSample, page, offset }: NameClaim, path: string): boolean {
  const tag = blockAt(page, offset)?.language ?? '';
  const sample = `sample.${ENDINGS[tag] ?? tag}`;
  return (
    inSample && mayDefineNames(sample) && languageOf(sample, '')?.name !== 'Shell' && !isSameLanguage(sample, path)
  );
}

/** The pieces from which code may build a name, and its spellings in the styles of other languages. */
function spellingsOf(name: string, definition?: Definition): string[] {
  if (!isEnvironmentVariable(name)) {
    // A serializer or a parser of flags derives the name of a key from a field's.
    if (definition === 'declares') return [];
    const words = wordsOfName(name);
    const pascal = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
    const twins = [words.join('_'), pascal, pascal.charAt(0).toLowerCase() + pascal.slice(1)];
    return definition === 'field' || name.includes('-') ? twins.filter((twin) => twin !== name) : [];
  }
  const cuts = [...name.matchAll(/_/g)].map(({ index }) => index);
  const tails = cuts.flatMap((cut) => ['}', '"', "'", '%s'].map((before) => before + name.slice(cut)));
  return [name.toLowerCase(), ...tails];
}

/** The claims whose name the project defined and no longer uses, each with what history knows. */
export async function findLostNames(
  repo: Repo,
  claims: NameClaim[],
  { withUses, isWanted, mayBeReported }: Wishes,
): Promise<LostName[]> {
  const namesOf = (some: NameClaim[]): string[] => unique(some.map(({ text }) => text));
  const inSource = await repo.code.find(namesOf(claims), 'source', USED);
  const missing = claims.filter(
    (claim) => !inSource.has(claim.text) && claim.stance !== 'absent' && !repo.files.hasStem(claim.text),
  );
  const written = await repo.past.whenWritten(missing, homeOfName(withUses));
  const undeclared = missing.filter((claim) => !written.get(claim)?.fact.definition);
  for (const [claim, was] of await inDeletedFiles(repo, undeclared)) written.set(claim, was);
  const suspects = missing.filter(
    (claim) => (written.has(claim) || isWanted(claim)) && mayBeReported({ claim, was: written.get(claim) }),
  );
  if (suspects.length === 0) return [];
  const sought = namesOf(suspects);
  const inTests = await repo.code.find(sought, 'tests');
  const ofTests = await repo.code.find(inTests, 'tests', DECLARED);
  const setByTests = await repo.code.find(inTests, 'tests', DEFINED);
  const otherSpellings = (claim: NameClaim): string[] => spellingsOf(claim.text, written.get(claim)?.fact.definition);
  const spellings = await repo.code.find(suspects.flatMap(otherSpellings), 'source');
  const leftOver = await repo.code.find(namesOf(suspects.filter((claim) => !written.has(claim))), 'source');
  const lost = suspects.filter((claim) => {
    const { paths = [], definition } = written.get(claim)?.fact ?? {};
    if (definition === 'declares' && paths.every((path) => isOtherLanguage(claim, path))) return false;
    // An example of the environment offers its optional variables in comments. If it is gone, a library may still read them.
    const isOffered = (path: string): boolean =>
      isEnvironmentFile(path) && (!repo.files.has(path) || countWord(repo.read(path) ?? '', claim.text) > 0);
    if (paths.length > 0 && paths.every(isOffered)) return false;
    // A mock can outlive the code that it replaced.
    const isKept = definition === 'declares' ? ofTests.has(claim.text) : setByTests.has(claim.text);
    const leftTheSource = definition && !paths.every(isTest) && !isKept;
    if ((inTests.has(claim.text) && !leftTheSource) || (!definition && leftOver.has(claim.text))) return false;
    return !otherSpellings(claim).some((spelling) => spellings.has(spelling));
  });
  const removals = await removalsOf(
    repo,
    lost.flatMap((claim) => {
      const was = written.get(claim);
      return was ? { name: claim.text, was } : [];
    }),
  );
  const [isNarrated, isExtracted] = [await narrations(repo.pageHistory), await extractions(repo.pageHistory)];
  return lost
    .map((claim): LostName => {
      const was = written.get(claim);
      return { claim, was, evidence: '', ...(was && removals.get(claim.text)) };
    })
    .filter(
      ({ claim, removal, renamedTo }) =>
        !isNarrated(claim, removal) && (renamedTo || !isExtracted(claim.page, removal)),
    );
}

/** True when the name that took this one's place need not mean the same. */
function isOtherThing(name: string, successor: string, definition = ''): boolean {
  const [before, after] = [wordsOfName(name), wordsOfName(successor)];
  const shared = before.filter((word) => after.includes(word)).length;
  // One line reads any variable alike, so a word that was swapped may be another service.
  if (isEnvironmentVariable(name) && shared < Math.min(before.length, after.length)) return true;
  return (shared === 0 && STUB.test(definition)) || mayChangeSense(name, successor);
}

/** When each name left its files, and what it was renamed to. */
async function removalsOf(repo: Repo, lost: { name: string; was: Written<Home> }[]): Promise<Map<string, Removal>> {
  const homes = new Map(lost.map(({ name, was }) => [name, was.fact]));
  const paths = unique([...homes.values()].flatMap((home) => home.paths));
  const moves = await repo.follow(paths);
  const currentPath = (path: string): string => moves.get(path)?.now ?? moves.get(path)?.guess ?? path;
  const since = lost.reduce((earliest, { was }) => Math.min(earliest, was.heldAt), Number.POSITIVE_INFINITY);
  const holder = holderBy((code, name, path) =>
    mayDefineNames(path) ? usesName(path, code, name) : countWord(code, name) > 0,
  );
  const losses = await findLosses(
    repo.history,
    [...homes.keys()],
    [...paths, ...paths.map(currentPath)],
    holder,
    since,
  );
  const removals = [...homes].map(
    async ([
      name,
      {
        paths: [home = ''],
        definition,
        isByFileName,
      },
    ]): Promise<[string, Removal]> => {
      const own = losses.get(name) ?? [];
      const loss = own.find(({ path }) => currentPath(path) === currentPath(home)) ?? own[0];
      if (!loss) {
        const { commit, now } = moves.get(home) ?? {};
        const fate = commit ? `, which was ${now ? `renamed to ${now}` : 'deleted'} ${repo.when(commit)}` : '';
        return [name, { removal: commit, evidence: `: it was in ${home}${fate}` }];
      }
      // Replacing one option of a library with another is not a rename.
      const renamedTo =
        definition && (await followRename(repo.view, name, loss, repo.code.codeOf(currentPath(loss.path))));
      const what = renamedTo
        ? `renamed to ${renamedTo.name}${renamedTo.went ? ` and moved ${renamedTo.went}` : ''}`
        : `removed from ${loss.path}`;
      const mayBeUnrelated =
        renamedTo &&
        (isByFileName ||
          isEnvironmentFile(loss.path) ||
          isOtherThing(name, renamedTo.name, guessDefinition(loss.oldText, name)));
      return [
        name,
        { renamedTo, mayBeUnrelated, removal: loss.commit, evidence: `: ${what} ${repo.when(loss.commit)}` },
      ];
    },
  );
  return new Map(await Promise.all(removals));
}
