import type { Claim, LibraryClaim, Passage } from './claim.ts';
import { mayHoldCommands } from './code-block.ts';
import { versionsIn } from './libraries.ts';
import { claimIn } from './passages.ts';

const VERSION = String.raw`v?\d+\.\d+(?:\.(?:\d+|x))?(?![\w+-]|\.\d)`;
const LABELLED = new RegExp(
  String.raw`(?<=(?:^|[|(] ?|\b(?:current|latest|project|package) )\**version\**(?: is|:| +\|)[\s*\x60]{1,9})${VERSION}`,
  'gim',
);
/** As in "Shop is a web store (v2.1.0)", at the top of a page. */
const IN_OPENING = new RegExp(String.raw`(?<=\()(?=v)${VERSION}(?=\))|(?<=^[\w-]+ )(?=v)${VERSION}`, 'g');
const WORD = /@?\w+(?:[./-]+\w+)*(?:\/\*)?/g;
const OPENING_CHARS = 600;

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

/** True when the words around a version tell what that release brought or lacked, which stays true after an upgrade. */
export function tellsOfRelease({ page, offset, text }: Claim): boolean {
  const before = page.text.slice(Math.max(0, offset - 30), offset);
  const after = page.text.slice(offset + text.length, offset + text.length + 40);
  return (
    /\b(?:since|in|from|before|after|until|as of|than|against|to|for|on|under)[\s*`]+$/i.test(before) ||
    /^[*`']*s? (?:(?!has|is)[a-z-]+(?:ed|[^s]s)|has|no longer|does|can|will|compat\w*|syntax|style|and (?:up|later|earlier))\b/.test(
      after,
    )
  );
}

/** Where the passages name one of these packages. A plain word counts only in code, or with a capital inside a sentence. */
export function mentionsOf(packages: string[], passages: Passage[]): LibraryClaim[] {
  if (packages.length === 0) return [];
  const names = new Set(packages.flatMap((name) => [name.toLowerCase(), name.replace(/^(@[^/]+\/).*/, '$1*')]));
  return passages.flatMap((passage) =>
    [...passage.text.matchAll(WORD)].flatMap(({ 0: text, index }) => {
      if (!names.has(text.toLowerCase())) return [];
      const before = passage.text.slice(Math.max(0, index - 20), index);
      const isRun = /\b(?:npx|bunx|pnpm|yarn|exec|uv run|poetry run|-m) $/.test(before);
      const isAlone = before.endsWith('`') && passage.text[index + text.length] === '`';
      const isName = /[@/-]/.test(text) || isAlone || (/^[A-Z][a-z]/.test(text) && /[a-z,+] \**$|\($/.test(before));
      if (!isRun && (passage.block.kind === 'code' || !isName)) return [];
      const claim = claimIn(passage, { text, offset: passage.block.start + index });
      if (claim.stance !== 'asserted' && !(isRun && claim.stance === 'tentative')) return [];
      return Object.assign(claim, { name: text, orLater: false, listed: false, inStack: false, isRequirement: isRun });
    }),
  );
}
