import type { Block } from '../../markdown/index.ts';
import type { LibraryClaim } from './claim.ts';

export const STACK_HEADING =
  /\b(?:(?<!call )stack|tech|technolog|dependenc|librar|framework|prerequisite|(?<!\b(?:core|functional|business|product|feature|user|key|security|testing|test|quality) )requirements|toolchain|version constraint)/i;

const NAME = String.raw`@?[A-Za-z][\w-]{0,60}(?:[./][A-Za-z][\w-]{0,60}){0,4}`;
/** A table's next cell, a colon, an `@` or a comparison may stand between a name and its version. */
const BETWEEN = String.raw`[*\x60]{0,3}(?::?[* ]{1,3}(?:\(|version:?[* ]{1,3})?| {0,40}\| {1,40}[*\x60]{0,2}|@|==|(?=>=)|(?<=\+\+))`;
const VERSION = String.raw`(?<least>>=? ?|≥ ?)?[v^~]?(?<version>(?!0\d)\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)?(?<more>\+|(?= or (?:later|newer|higher|above)))?`;
const VERSIONED = new RegExp(
  String.raw`(?<![\w@./-])(?<name>\.NET|C\+\+|${NAME})${BETWEEN}${VERSION}(?![\w%/–-]|\.\d| (?:and|or|to) \d|, \d)`,
  'g',
);
const PACKAGE_NAME = /^(?:@[a-z\d][\w.-]*\/)?[a-z][a-z\d_.-]*$|^[a-z\d.-]+\.[a-z]+\/[\w./-]+$/;
const REQUIRES =
  /\b(?:requires?|needs?|uses?|using|targets?|runs on|built (?:with|on)|written in|(?:language|runtime|toolchain)\**:)[\s*`]+$/i;
const USES = /\bus(?:es?|ing)\W+$/i;
/** "Use C++11 range-based loops" and "use Java 17 records" hold for every later version too. */
const NAMES_A_FEATURE =
  /^[*`]*[ -](?!(?:a[st]|and|or|but|for|with|in|on|to|by|via|from|only|everywhere|throughout|locally|here|now|when|because|since|standard|toolchain|runtime)\b)[a-z`]/;
/** Matches the text before a version that belongs to another library or project, or is only an aside. */
const ASIDE =
  /\b(?:framework|library|tool|package|client|server|driver|toolkit) (?:for|that|which)\b[^.\n]{0,100}$|\b(?:(?:[Aa]n?|[Tt]he) (?!project|repo|app)\w+['’]s|their|against|which (?:requires|needs)) [*`]*$|\. +[A-Z`*].{150}/s;
const BOLD = /\*\*(?=\S)([^*\n]{1,120})\*\*/g;
const ENTRY_NAME = new RegExp(`^${NAME}$`);

/** True for a bare word under "Requirements", which lists what a product must do as often as what it needs. */
export function mayBeFeature({ page, offset, version }: LibraryClaim): boolean {
  const headings = page.blocks.filter(({ kind, start }) => kind === 'heading' && start < offset);
  const stack = headings
    .map(({ start, end }) => page.text.slice(start, end))
    .findLast((text) => STACK_HEADING.test(text));
  return (
    !version && page.text[offset - 1] !== '`' && !STACK_HEADING.test(stack?.replace(/requirements/gi, '') ?? 'stack')
  );
}

type Mention = Omit<LibraryClaim, 'page' | 'stance' | 'inStack'>;

/** Each name that is followed by a version. */
export function versionsIn(text: string, offset: number): Mention[] {
  return [...(/\d/.test(text) ? text.matchAll(VERSIONED) : [])].map(({ 0: whole, index, groups = {} }) => {
    const [before, after] = [
      text.slice(Math.max(0, index - 40), index),
      text.slice(index + whole.length, index + whole.length + 30),
    ];
    const first = /\b[A-Z][\w.]* $/.exec(before)?.[0];
    return {
      offset: offset + index,
      text: whole,
      name: groups.name ?? '',
      longName: first && first + groups.name,
      version: groups.version,
      isAside: ASIDE.test(text.slice(Math.max(0, index - 400), index)),
      isRequirement:
        (REQUIRES.test(before) && !(USES.test(before) && NAMES_A_FEATURE.test(after))) ||
        /^\W{0,4}(?:or \w+ )?(?:is )?(?:required|needed|project)/.test(after),
      orLater: groups.least !== undefined || groups.more === '+' || after.startsWith(' or '),
      listed: false,
    };
  });
}

/** The libraries that a block names: with a version, in bold or as a package in code. `words` is its text without code. */
export function mentionedLibraries(
  text: string,
  words: string,
  { start: offset, spans }: Block,
  isEntry: boolean,
  hasSubList: boolean,
): Mention[] {
  const headsEntry = (start: number, end: number): boolean =>
    isEntry && /^[|\s*`[]*$/.test(text.slice(0, start)) && !/^[*`]*:[*\s]*(?:[A-Z`]|$)/.test(text.slice(end, end + 9));
  const versioned = versionsIn(text, offset).map((mention) => {
    const index = mention.offset - offset;
    return { ...mention, listed: headsEntry(index, index + mention.text.length) && /[*`]$/.test(text.slice(0, index)) };
  });
  const taken = new Set(versioned.map((mention) => mention.offset));
  const inBold = [...words.matchAll(BOLD)]
    .map(({ index, 1: name = '' }) => ({ name, start: offset + index + 2 }))
    .filter(({ name }) => ENTRY_NAME.test(name));
  const inCode = spans
    .filter(({ kind }) => kind === 'code')
    .map(({ start, end }) => ({ name: text.slice(start - offset, end - offset), start }))
    .filter(({ name }) => PACKAGE_NAME.test(name));
  const isHeading = hasSubList && /^\*\*[^*]+\*\*:?\s*$/.test(text);
  const named = [...inBold, ...inCode].flatMap(({ name, start }) => {
    if (taken.has(start)) return [];
    // A bold word with nothing beside it, over a list of its own, is a heading.
    const listed = !isHeading && headsEntry(start - offset, start - offset + name.length);
    return { offset: start, text: name, name, orLater: false, isRequirement: false, listed };
  });
  return [...versioned, ...named];
}
