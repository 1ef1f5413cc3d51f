import { countWord, declares, guessDefinition } from '../../code/index.ts';
import { escapeRegExp, groupBy, memoize, unique } from '../../util/index.ts';
import { reportsRemoval } from '../../wording/index.ts';
import type { NameClaim } from '../claims/claim.ts';
import { blockAt, textAround } from '../pages/blocks.ts';
import { folderOf, nameOf } from '../paths.ts';
import { isTest, SourceFile, type WordTest } from './code-search.ts';
import { mayDefineNames } from './definitions.ts';
import type { Repo } from './repo.ts';
import type { Tree } from './tree.ts';

/** A name that the code still has, but not as the page says. */
export interface ChangedName {
  claim: NameClaim;
  message: string;
}

const QUALIFIER = /(?<![\w/.-])(\w{3,})(?:\.|::|#|->)$/;
const ARGUMENTS = /^\(((?:[a-z_]\w*\??, ?)*[a-z_]\w*\??)\)`/;
/** Such a type may have its members from elsewhere: a base class, a mixin, an embedded type or a macro. */
const INHERITS =
  /^.*(?:\bextends\b|\bclass \w+(?:<.*>)?\s*(?:\(\w|[:<] )|\b(?:struct|protocol|interface|trait) \w+ ?:|=)|^\s+(?:include |extend |use |(?!(?:pass|end|return|break|continue|raise)$)\*?[\w.]+$)/m;

const isTypeName = (name: string): boolean => /^[A-Z]/.test(name);
const isOwn = ({ path }: SourceFile): boolean => mayDefineNames(path) && !isTest(path);
const DECLARES: WordTest = {
  name: 'own declaration',
  passes: (file, name) => isOwn(file) && declares(file.text, name) && declares(file.code, name),
};

async function codeAt(tree: Tree, paths: string[]): Promise<string[]> {
  const texts = await Promise.all(paths.map((path) => tree.read(path)));
  return texts.map((text = '', index) => new SourceFile(paths[index] ?? '', () => Buffer.from(text)).code);
}

/** The type or package before the name, or for a bare `method()`, a type that its paragraph names before it. */
function ownerOf(claim: NameClaim, types: NameClaim[]): string | undefined {
  const { page, offset, text } = claim;
  const qualifier = QUALIFIER.exec(page.text.slice(Math.max(0, offset - 80), offset))?.[1];
  if (qualifier || !page.text.startsWith(`\`${text}(`, offset - 1)) return qualifier;
  const start = blockAt(page, offset)?.start ?? offset;
  return types.find((type) => type.offset >= start && type.offset < offset)?.text;
}

/** Members that their own type or package no longer has, though the same name still exists elsewhere. */
async function findLostMembers(repo: Repo, claims: NameClaim[]): Promise<ChangedName[]> {
  const members = [...groupBy(claims, ({ page }) => page).values()].flatMap((own) => {
    const types = own.filter(({ text }) => /^[A-Z][a-z]+[A-Z]\w+$/.test(text)).sort((a, b) => a.offset - b.offset);
    return own.flatMap((claim) => {
      const owner = ownerOf(claim, types);
      return owner ? { ...claim, owner } : [];
    });
  });
  const homesOf = memoize(async (owner: string) =>
    isTypeName(owner) ? (await repo.code.filesWith(owner, DECLARES)).map(({ path }) => path) : goPackage(repo, owner),
  );
  const doubted = members.map(async (member) => {
    const { owner, text } = member;
    const homes = await homesOf(owner);
    if (homes.length === 0) return [];
    const codes = homes.map(repo.code.codeOf);
    // Another type of the same file may have a namesake, and then only the owner's body counts.
    const isShared = codes.some((code) => countWord(code, text) > 0);
    const isQualified = member.page.text[member.offset - 1] !== '`';
    if (isShared && (!isQualified || codes.some((code) => countWord(bodyOf(code, owner), text) > 0))) return [];
    if (isTypeName(owner) && codes.some((code) => INHERITS.test(guessDefinition(code, owner) ?? ''))) return [];
    // A type may be continued in other files, and the page may quote a use that works.
    const continues = new RegExp(
      `\\b(?:impl|extension|partial \\w+|func \\(\\w+ \\*?|fun )\\b.{0,80}\\b${owner}\\b|\\b${owner}(?:\\.|::)${escapeRegExp(text)}\\b`,
    );
    const continuesIt: WordTest = {
      name: `continues with ${text}`,
      passes: (file) => countWord(file.text, text) > 0 && continues.test(file.text),
    };
    if (isTypeName(owner) && (await repo.code.filesWith(owner, continuesIt)).length > 0) return [];
    return { ...member, homes, isShared };
  });
  const written = await repo.past.whenWritten((await Promise.all(doubted)).flat(), {
    key: ({ text, homes, isShared, owner }) => ['member', text, homes, isShared && owner],
    ask: async (tree, { text, homes, owner, isShared }) => {
      const isMember = (code: string): boolean =>
        declares(isShared ? (guessDefinition(code, owner) ?? '') : code, text) &&
        (!isTypeName(owner) || isIndented(code, text));
      return homes[(await codeAt(tree, homes)).findIndex(isMember)];
    },
  });
  return [...written].map(([claim, { fact }]) => ({
    claim,
    message: `${claim.owner} no longer has ${claim.text}: it was in ${fact} when this was written`,
  }));
}

/** A type's own lines, or all the code where indentation does not show their end. */
function bodyOf(code: string, type: string): string {
  const body = isTypeName(type) && guessDefinition(code, type);
  const isWhole = body && /^\n(?:\}|end\b|class |@|$)/.test(`${code.slice(code.indexOf(body) + body.length)}\n`);
  return isWhole ? body : code;
}

/** A method is indented, or in Go and C++ has its type before it. */
const isIndented = (code: string, name: string): boolean =>
  /^\s|^func \(|^[^(]*::/.test(guessDefinition(code, name) ?? '');

function goPackage({ files }: Repo, name: string): string[] {
  const folders = files.endingWith(name).filter((path) => files.isFolder(path));
  if (folders.length === 0) return [];
  return files.files.filter((path) => path.endsWith('.go') && nameOf(folderOf(path)) === name && !isTest(path));
}

/** The parameters of a function, each as written, without `self`. */
function parametersOf(code: string, name: string): string[] | undefined {
  const definition = guessDefinition(code, name) ?? '';
  let rest = new RegExp(`\\b${name}\\b(?: = (?:async )?)?(?:<[^()]*>)?\\((.*)`, 's')
    .exec(definition)?.[1]
    ?.slice(0, 1000);
  // An object of options may hold any of the names.
  if (rest === undefined || /^\s*\{/.test(rest)) return undefined;
  for (let depth = 0; depth < 4; depth++) rest = rest.replace(/\([^()]*\)|<[^<>()]*>|\[[^[\]()]*\]|\{[^{}()]*\}/g, '');
  const list = rest.split(')', 1)[0] ?? '';
  if (/\.\.\.|\*\w*args/.test(list)) return undefined;
  return list.split(',').filter((parameter) => /\w/.test(parameter) && !/\b(?:self|cls)\b/.test(parameter));
}

/** Calls such as `save(user, force)` that gave a function's parameters, of which one has since gone or changed place. */
async function findChangedSignatures(repo: Repo, claims: NameClaim[]): Promise<ChangedName[]> {
  const doubted = claims.map(async (claim) => {
    const end = claim.offset + claim.text.length;
    const given = ARGUMENTS.exec(claim.page.text.slice(end, end + 200))?.[1]?.match(/\w+/g);
    if (!given || !/^\w+$/.test(claim.text)) return [];
    const files = await repo.code.filesWith(claim.text, DECLARES);
    const lists = files.map(({ code }) => parametersOf(code, claim.text));
    // A parameter that was only renamed changes no call.
    const isShifted = (list: string[]): boolean =>
      given.some((word, index) => !countWord(list[index] ?? '', word) && list.some((one) => countWord(one, word)));
    const isBroken = lists.every((list) => list && (list.length < given.length || isShifted(list)));
    if (files.length === 0 || !isBroken) return [];
    return { ...claim, given, now: files.map(({ path }) => path) };
  });
  const written = await repo.past.whenWritten((await Promise.all(doubted)).flat(), {
    key: ({ text, given }) => ['parameters', text, given],
    words: ({ given }) => given,
    ask: async (tree, { text, given }) =>
      (await tree.changedFilesWith(text, mayDefineNames)).find((file) => {
        const list = DECLARES.passes(file, text) ? parametersOf(file.code, text) : undefined;
        return given.every((word, index) => countWord(list?.[index] ?? '', word) > 0);
      })?.path,
  });
  return [...written.keys()].map((claim) => ({
    claim,
    message: `${claim.text} no longer takes (${claim.given.join(', ')}): see ${unique(claim.now).slice(0, 2).join(' and ')}`,
  }));
}

export async function findChangedNames(repo: Repo, claims: NameClaim[]): Promise<ChangedName[]> {
  const stated = claims.filter(({ inSample }) => !inSample);
  const found = await Promise.all([findLostMembers(repo, stated), findChangedSignatures(repo, stated)]);
  const isHeld = ({ stance, page, offset }: NameClaim): boolean =>
    (stance === 'asserted' || stance === 'tentative') && !reportsRemoval(textAround(page, offset));
  return found.flat().filter(({ claim }) => isHeld(claim));
}
