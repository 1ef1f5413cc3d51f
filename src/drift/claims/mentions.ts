import { blockAt, textAround } from '../pages/blocks.ts';
import { isToolchain, packageKey } from '../versions.ts';
import type { Claim, LibraryClaim, Passage } from './claim.ts';
import { isShell, mayHoldCommands } from './code-block.ts';
import { versionsIn } from './libraries.ts';
import { claimIn } from './passages.ts';

/** So few words name a part of the project, as in "Web server (Go 1.22)". */
const LABEL_WORDS = 2;
const SEVERAL_RELEASES = 3;
const VERSION = String.raw`v?\d+\.\d+(?:\.(?:\d+|x))?(?![\w+-]|\.\d)`;
const LABELLED = new RegExp(
  String.raw`(?<=(?:^|[|(>] ?|\b(?:current|latest|project|package) )\**version\**(?: is|:| +\|)[\s*\x60]{1,9})${VERSION}`,
  'gim',
);
/** Matches a version at the top of a page, as in "Shop is a web store (v2.1.0)". */
const IN_OPENING = new RegExp(String.raw`(?<=\()(?=v)${VERSION}(?=\))|(?<=^[\w-]+ )(?=v)${VERSION}`, 'g');
/** Matches a word, and looks ahead to the next in case the two are one name. */
const WORD = /(?!vendor\/|bin\/)(?<!\w)@?\w+(?:[./-]+\w+)*(?:\/\*)?(?=( [A-Z]\w+)?)/g;
/** A version as a manifest has it, an image's tag, and .NET's name for a target. */
const QUOTED_VERSION =
  /"(?<name>[@\w/.-]+)": "[\^~]?(?<version>\d[\d.]*)"|(?<![\w/:.-])(?:(?<image>[a-z][a-z-]+):|net(?=\d+\.0))(?<tag>\d+(?:\.\d+)*)(?![\w:]|\.\d)/g;
/** What stands before a program's name in a command. */
const RUNS = /\b(?:npx|bunx|pnpm|yarn|exec|uv run|poetry run|-m) $|vendor\/bin\/$/;
const OPENING_CHARS = 600;

const MENTION = { orLater: false, listed: false, inStack: false, isRequirement: false };

/** Where a passage gives the project's own version. "Added in v2.1" stays true, and a document may have a version 1.0 of its own. */
export function ownVersionsIn(passage: Passage): Claim[] {
  const { text, block } = passage;
  if (block.kind === 'code' || !/\d\.\d/.test(text)) return [];
  return [...text.matchAll(LABELLED), ...(block.start < OPENING_CHARS ? text.matchAll(IN_OPENING) : [])]
    .filter(({ 0: version }) => !/^v?1\.0(?:\.0)?$/.test(version))
    .map(({ 0: version, index }) => claimIn(passage, { text: version, offset: block.start + index }));
}

/** The versions in a diagram, a directory tree or a shell block's comments. */
export function versionsInCode(passage: Passage): LibraryClaim[] {
  const { text, block } = passage;
  if (block.kind !== 'code' || !(mayHoldCommands(block) || block.language === 'mermaid')) return [];
  return versionsIn(text, block.start)
    .filter((mention) => /^[A-Z.]\S* /.test(mention.text))
    .map((mention) => Object.assign(claimIn(passage, mention), mention, { inStack: false, isRequirement: false }));
}

/** The versions that a passage quotes from a file. A sample may quote any project's, but a command must work here. */
export function quotedVersions(passage: Passage): LibraryClaim[] {
  const { text, block } = passage;
  return [...text.matchAll(QUOTED_VERSION)].flatMap(
    ({ 0: whole, index, groups: { name, version, image, tag } = {} }) => {
      if (block.kind === 'code' && (name || image || !mayHoldCommands(block))) return [];
      const library = { name: name ?? image ?? '.NET', version: version ?? tag, isImage: image !== undefined };
      return Object.assign(claimIn(passage, { text: whole, offset: block.start + index }), MENTION, library);
    },
  );
}

/** True when the words around a version tell what that release brought or lacked, which stays true after an upgrade. */
export function tellsOfRelease({ page, offset, text, orLater, isImage }: LibraryClaim, manifest: string): boolean {
  if (isImage) return false;
  const before = page.text.slice(Math.max(0, offset - 30), offset);
  const after = page.text.slice(offset + text.length, offset + text.length + 40);
  // "Unions (Python 3.10+)" dates a feature, and "Backend: PHP 8.2+" gives what the project needs.
  const isEntry =
    /:[^.(]*$/.test(before.split('\n').at(-1) + text.replace(/\d.*/, '')) && /^[*`]*(?:$|\n|,| \|)/.test(after);
  return (
    (orLater && !isEntry && !textAround(page, offset).includes(manifest)) ||
    /\b(?:since|in|from|before|after|until|as of|than|against|to|for|on|under)[\s*`]+$/i.test(before) ||
    /^[*`']*s? (?:(?!has|is)[a-z-]+(?:ed|[^s]s)|has|no longer|does|can|will|compat\w*|syntax|style|and (?:up|later|earlier))\b/.test(
      after,
    )
  );
}

/**
 * True for a language's version that says when a feature came, even among the project's libraries. It stands in
 * brackets after some advice, or in the running text of a page that goes through several releases.
 */
export function datesAFeature({ page, offset, text, name, isRequirement, isImage }: LibraryClaim): boolean {
  const key = packageKey(name);
  if (isRequirement || isImage || !isToolchain(key)) return false;
  const before = page.text.slice(page.text.lastIndexOf('\n', offset) + 1, offset);
  const isBracketed = before.endsWith('(') && page.text[offset + text.length] === ')';
  if (isBracketed && !/[:|]/.test(before) && (before.match(/\S*[a-z]\S*/gi)?.length ?? 0) > LABEL_WORDS) return true;
  const isEntry = blockAt(page, offset)?.kind !== 'heading' && /(?:^|[:|,])[^a-z]*$/i.test(before);
  const releases = page.claims.libraries.flatMap((other) => (packageKey(other.name) === key && other.version) || []);
  return !isEntry && new Set(releases.map((version) => version.split('.', 2).join('.'))).size >= SEVERAL_RELEASES;
}

/** True when the text shows a word to be a name: by its spelling, by a capital outside a title, or as a label's whole value. */
const isWrittenAsName = (word: string, before: string, after: string): boolean =>
  /[@/ -]|\w[A-Z][a-z]/.test(word) ||
  (before.endsWith('`') && after.startsWith('`')) ||
  (/^[A-Z][a-z]/.test(word) &&
    /[a-z,+] \**$|\($/.test(before) &&
    !(/\b[A-Z][a-z]+ $/.test(before) && /^ [A-Z]/.test(after))) ||
  (/:\** $/.test(before) && /^(?:$|\n| \(| \+| (?:for|with) )/.test(after));

/** Where the passages name one of these packages, or run it. */
export function mentionsOf(packages: string[], passages: Passage[]): LibraryClaim[] {
  if (packages.length === 0) return [];
  const spellingsOf = (name: string): string[] => [
    name.toLowerCase(),
    packageKey(name),
    name.replace(/^(@[^/]+\/).*/, '$1*'),
    name.replace(/^github\.com\/|\/v\d+$/g, ''),
  ];
  const known = new Map(packages.flatMap((name) => spellingsOf(name).map((one) => [one, name])));
  return passages.flatMap((passage) =>
    [...passage.text.matchAll(WORD)].flatMap(({ 0: word, 1: next, index }) => {
      const text = next && known.has(`${word}-${next.slice(1)}`.toLowerCase()) ? word + next : word;
      const declared = known.get(text.toLowerCase().replace(' ', '-'));
      if (!declared) return [];
      const { block } = passage;
      const before = passage.text.slice(Math.max(0, index - 20), index);
      const after = passage.text.slice(index + text.length, index + text.length + 20);
      const startsCommand = block.kind === 'code' ? isShell(block) && /(?:^|\n)$/.test(before) : before.endsWith('`');
      const isRun = RUNS.test(before) || (startsCommand && /^[a-z]/.test(text) && /^ [\w.-]/.test(after));
      if (!isRun && (block.kind === 'code' || !isWrittenAsName(text, before, after))) return [];
      const claim = claimIn(passage, { text, offset: block.start + index });
      if (claim.stance !== 'asserted' && !(isRun && claim.stance === 'tentative')) return [];
      const name = text.endsWith('*') || text.toLowerCase() === declared.toLowerCase() ? text : declared;
      return Object.assign(claim, MENTION, { name, isRequirement: isRun });
    }),
  );
}
