import {
  at,
  type Checker,
  type Collection,
  type CountClaim,
  countsByType,
  countsIn,
  countsOf,
  ENUMERATES,
  entriesIn,
  type Finding,
  folderOf,
  isForeign,
  isNamedFor,
  isSourceFile,
  isSupport,
  isTest,
  isUnder,
  type ListClaim,
  listsIn,
  memberKey,
  membersOf,
  nameOf,
  passagesOf,
  type Repo,
  whenClaimed,
} from '../src/drift/index.ts';
import { groupBy, lazy, only, unique } from '../src/util/index.ts';

/** A smaller number matches some folder by chance, so the line must say which folder it means. */
const DISTINCTIVE_COUNT = 6;
const MAX_SHOWN = 5;
/** The index, among a folder's counts, of the highest number that starts a file's name. */
const BY_NUMBERING = 0;
/** Generic nouns that can describe the members of any enumeration. */
const MEMBER = /^(?:value|variant|member|case|entry|item|key|name|option|kind|type|state|mode|level)$/;

type Measured = CountClaim & { collection: Collection; counts: number[] };

const describe = ({ path, name }: Collection): string => (name ? `${name} in ${path}` : path);

async function enumerationsFor({ names }: CountClaim | ListClaim, repo: Repo): Promise<Collection[]> {
  const found = names.map(async (name) => {
    const path = only(await repo.code.filesWith(name, ENUMERATES))?.path;
    return path ? { path, name } : [];
  });
  return (await Promise.all(found)).flat();
}

/** The collections that a count may refer to: what its line cites, or else a folder that is named after the noun. */
async function countedBy(claim: CountClaim, repo: Repo): Promise<Collection[]> {
  const { noun, count, paths, page } = claim;
  const cited = paths.flatMap((path) => (path.path.includes('*') ? path.path : (repo.resolve(path) ?? [])));
  const fitting = cited.filter(
    (path) =>
      /\.mdc?$/.test(path) ||
      ((path.includes('*') || repo.files.isFolder(path)) &&
        (count >= DISTINCTIVE_COUNT || noun === 'file' || isNamedFor(noun, path))),
  );
  const plurals = [`${noun}s`, `${noun}es`, noun.replace(/y$/, 'ies')].filter((plural) => plural !== noun);
  const named = plurals
    .flatMap((plural) => [plural, plural.replace(/./, (first) => first.toUpperCase())])
    .flatMap((name) => repo.files.endingWith(name))
    .filter(
      (path) => repo.files.isFolder(path) && isUnder(page.scope, path) && !isForeign(`${path}/`) && !isTest(`${path}/`),
    );
  const folders = fitting.length === 0 && count >= DISTINCTIVE_COUNT && named.length <= 3 ? named : fitting;
  return [...unique(folders).flatMap((path) => (path ? { path } : [])), ...(await enumerationsFor(claim, repo))];
}

/** True when the number is right today by any fair way of counting, alone or with the rest that the line gives. */
function holdsToday({ count, rest }: CountClaim, collections: Collection[], counts: number[], repo: Repo): boolean {
  const folders = collections.filter(({ path }) => repo.files.isFolder(path));
  const fair = [...counts, ...folders.flatMap(({ path }) => countsByType(repo.past.trees.today, path))];
  return fair.includes(count) || counts.includes(count + rest);
}

/** True when the number may have matched by chance, or may count something else than what has changed. */
function mayBeChance(claim: Measured, now: number, way: number | undefined, repo: Repo): boolean {
  const { collection, noun, count, paths, context } = claim;
  if (claim.isPart) return true;
  if (collection.name)
    return (
      count < DISTINCTIVE_COUNT && !MEMBER.test(noun) && !memberKey(collection.name).includes(noun.replace(/y$/, ''))
    );
  if (!repo.files.isFolder(collection.path) || way === BY_NUMBERING) return false;
  if (!paths.some((path) => repo.resolve(path) === collection.path) || isMixed(claim)) return true;
  // A folder that has lost most of its files was more likely merged or generated than emptied.
  if (way !== undefined) return noun !== 'file' && now * 2 < count;
  // A source file may hold several things or none, so the line must show that it counts the files.
  const entries = entriesIn(repo.past.trees.today, collection.path);
  const words = new Set(context.match(/\w[\w-]*/g)?.map(memberKey));
  const named = entries.filter((entry) => words.has(memberKey(entry.replace(/\/$/, ''))));
  return entries.some(isSourceFile) && named.length < count;
}

/** True for a folder or glob that is not named for the things counted, and so may hold other things too. */
const isMixed = ({ collection: { name, path }, noun }: Measured): boolean =>
  !name && noun !== 'file' && !/\.mdc?$/.test(path) && !isNamedFor(noun, path);

async function wrongCounts(claims: CountClaim[], repo: Repo): Promise<Finding[]> {
  const measured = claims.map(async (claim): Promise<Measured[]> => {
    const collections = await countedBy(claim, repo);
    const counts = await Promise.all(collections.map((one) => countsOf(repo.past.trees.today, one, claim.noun)));
    if (!counts.flat().some(Boolean) || holdsToday(claim, collections, counts.flat(), repo)) return [];
    if (claim.stance !== 'asserted' && (claim.stance !== 'tentative' || claim.count < DISTINCTIVE_COUNT)) return [];
    return collections.map((collection, index) => ({ ...claim, collection, counts: counts[index] ?? [] }));
  });
  const inDoubt = (await Promise.all(measured)).flat();
  const [written, added] = await Promise.all([
    whenClaimed(repo, inDoubt, {
      key: ({ collection, noun, count }) => ['count', collection, noun, count],
      async ask(tree, { collection, noun, count }) {
        const way = (await countsOf(tree, collection, noun)).indexOf(count);
        return way < 0 ? undefined : way;
      },
    }),
    repo.past.addedByBranch(inDoubt),
  ]);
  return inDoubt.flatMap((claim) => {
    const { collection, counts, noun, count, paths, saysAll } = claim;
    const way = written.get(claim)?.fact;
    // "All 7 locales under `locales/`" needs no history to say what it counts.
    const isPlain =
      (saysAll || added.has(claim)) &&
      claim.stance === 'asserted' &&
      paths.some(({ path }) => isNamedFor(noun, path)) &&
      isNamedFor(noun, collection.path);
    const now = way === undefined ? isPlain && counts.find(Boolean) : counts[way];
    const evidence = way === undefined ? `, not ${count}` : ` now, and had ${count} when this was written`;
    if (!now || (isMixed(claim) && now > count * 2)) return [];
    const message = `${describe(collection)} has ${now}${evidence}`;
    return { ...at(claim), code: 'CHANGED_COUNT', message, suspicious: mayBeChance(claim, now, way, repo) };
  });
}

async function wrongLists(claims: ListClaim[], repo: Repo): Promise<Finding[]> {
  const pathsByKey = lazy(() => {
    const own = repo.files.files.filter((path) => !isForeign(path) && !isTest(path));
    return groupBy([...own, ...unique(own.map(folderOf))], (path) => memberKey(nameOf(path)));
  });
  const keysOf = ({ items }: ListClaim): string[] => unique(items.map(({ text }) => memberKey(text)));
  const foldersFor = (keys: string[]): Collection[] => {
    const homes = keys.flatMap((key) => unique((pathsByKey().get(key) ?? []).map(folderOf)));
    const likely = [...groupBy(homes, (path) => path)].filter(
      ([, hits]) => hits.length >= Math.max(3, keys.length * 0.7),
    );
    return likely.flatMap(([path]) => (path ? { path } : []));
  };
  const isWhole = (keys: string[], members: string[]): boolean =>
    members.every((member) => keys.includes(memberKey(member)) || isSupport(member));
  const holdsAll = (keys: string[], members: string[]): boolean =>
    keys.every((key) => members.map(memberKey).includes(key));
  const measured = claims.map(async (claim) => {
    const keys = keysOf(claim);
    const collections = [...(await enumerationsFor(claim, repo)), ...foldersFor(keys)];
    const now = await Promise.all(collections.map(async (one) => (await membersOf(repo.past.trees.today, one)) ?? []));
    const holds = now.some((members) => holdsAll(keys, members) && (!claim.isClosed || isWhole(keys, members)));
    if (collections.length === 0 || holds || !/asserted|tentative/.test(claim.stance)) return [];
    return collections.map((collection, index) => {
      const members = now[index] ?? [];
      const lacking = keys.filter((key) => !holdsAll([key], members));
      const namesakes = collection.name ? [] : lacking.flatMap((key) => pathsByKey().get(key) ?? []);
      return { ...claim, keys, collection, members, namesakes };
    });
  });
  const written = await whenClaimed(repo, (await Promise.all(measured)).flat(), {
    key: ({ collection, keys, namesakes }) => ['list', collection, keys, namesakes],
    words: ({ items }) => items.map(({ text }) => text),
    async ask(tree, { collection, keys, namesakes }) {
      const members = await membersOf(tree, collection);
      const moved = namesakes.filter((path) => !tree.files.has(path)).map((path) => memberKey(nameOf(path)));
      return members && holdsAll(keys, members) ? { before: members, moved } : undefined;
    },
  });
  const reported = [...written].map(async ([claim, then]): Promise<Finding[]> => {
    const { before, moved } = then.fact;
    const { page, items, keys, collection, members, isClosed, paths } = claim;
    const isCited = paths.some((path) => repo.resolve(path) === collection.path);
    const wasWhole = isWhole(keys, before);
    // A file that only moved is still one of those things, and the `path` checker reports one that is named in full.
    const isGone = (key: string): boolean => !holdsAll([key], members) && !moved.includes(key);
    const gone = items.filter(
      ({ text }) => isGone(memberKey(text)) && !text.includes('.') && keys.length * 2 >= before.length,
    );
    // A class may have moved from its own file to another in the same folder.
    const beside = gone.length > 0 ? repo.files.files.filter((path) => folderOf(path) === collection.path) : [];
    const alive = await repo.code.find(
      gone.map(({ text }) => text),
      beside.filter(isSourceFile),
    );
    const findings: Omit<Finding, 'code'>[] = gone.map((item) => ({
      page,
      ...item,
      message: `${describe(collection)} no longer has ${item.text}`,
      // A list that cites no folder names things rather than files, and one of them may now be in another file.
      suspicious: alive.has(item.text) || (!collection.name && !isCited && !isNamedFor(claim.label, collection.path)),
    }));
    const missing = members.filter((member) => !isWhole(keys, [member]));
    const isMeant = collection.name !== undefined || isCited || keys.length >= 5;
    if (wasWhole && isClosed && claim.stance === 'asserted' && isMeant && missing.length > 0) {
      const shown = [...missing.slice(0, MAX_SHOWN), ...(missing.length > MAX_SHOWN ? ['…'] : [])].join(', ');
      const [first, last] = [claim.offset, items.at(-1) ?? claim];
      const text = page.text.slice(first, last.offset + last.text.length).split('\n')[0] ?? '';
      findings.push({
        page,
        offset: first,
        text,
        message: `the list was all of ${describe(collection)}, which now also has ${shown}`,
        // A list of examples may, by chance, have been all that a new folder held.
        // Source files multiply faster than a page means to follow.
        suspicious:
          !collection.name &&
          !claim.saysAll &&
          (!isNamedFor(claim.label, collection.path) ||
            entriesIn(repo.past.trees.today, collection.path).some(isSourceFile)),
      });
    }
    return findings.map((finding) => ({ ...finding, code: 'CHANGED_LIST' }));
  });
  return (await Promise.all(reported)).flat();
}

export const count: Checker = {
  id: 'count',
  severity: 'warning',
  why: 'An agent that is told of seven locales updates seven, and leaves the eighth behind.',
  codes: {
    CHANGED_COUNT:
      'A number matched a folder, an enumeration or numbered headings when it was written, and does not now',
    CHANGED_LIST: 'A list matched a folder or an enumeration when it was written, and does not now',
  },
  samples: {
    pass: [
      'There are 4 locales in `src/locales/`.',
      'There are about 3 locales in `src/locales/`.',
      'Checkout has 3 steps, with texts in `src/locales/`.',
      'Texts are in `src/locales/` (de, en, fr, etc.).',
      '`src/locales/`: European texts (de, en, fr).',
    ],
    fail: [
      'There are 3 locales in `src/locales/`.',
      'Update all 9 locales in `src/locales/`.',
      'Texts are in `src/locales/` (de, en, fr).',
      '`src/locales/` has only de, en, fr.',
      '`OrderState` has three values.',
      'An `OrderState` is `open`, `paid` or `sent`.',
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const passages = passagesOf(pages);
    const found = await Promise.all([
      wrongCounts(passages.flatMap(countsIn), repo),
      wrongLists(passages.flatMap(listsIn), repo),
    ]);
    yield* found.flat();
  },
};
