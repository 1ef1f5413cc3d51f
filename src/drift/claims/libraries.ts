import type { Block } from '../../markdown/index.ts';
import type { LibraryClaim } from './claim.ts';

export const STACK_HEADING =
  /\b(?:(?<!call )stack|tech|technolog|dependenc|librar|framework|prerequisite|requirements|toolchain|version constraint)/i;

const NAME = String.raw`@?[A-Za-z][\w-]{0,60}(?:[./][A-Za-z][\w-]{0,60}){0,4}`;
const VERSION = String.raw`(?<least>>=? ?|≥ ?)?[v^~]?(?<version>\d{1,3}(?:\.\d{1,3}){0,2})(?:\.x)?(?<more>\+|(?= or (?:later|newer|higher|above)))?`;
const VERSIONED = new RegExp(
  String.raw`(?<![\w@./-])(?<name>${NAME})[*\`]{0,3}(?::?[* ]{1,3}\(?|@|==|(?=>=))${VERSION}(?![\w%/–-]|\.\d| (?:and|or|to) \d|, \d)`,
  'g',
);
const PACKAGE_NAME = /^(?:@[a-z\d][\w.-]*\/)?[a-z][a-z\d_.-]*$|^[a-z\d.-]+\.[a-z]+\/[\w./-]+$/;
const REQUIRES =
  /\b(?:requires?|needs?|uses?|using|targets?|runs on|built (?:with|on)|written in|(?:language|runtime|toolchain)\**:)[\s*`]+$/i;
const BOLD = /\*\*(?=\S)([^*\n]{1,120})\*\*/g;
const ENTRY_NAME = new RegExp(`^${NAME}$`);

type Mention = Omit<LibraryClaim, 'page' | 'stance' | 'inStack'>;

/** The libraries that a block names: with a version, in bold or as a package in code. `words` is its text without code. */
export function mentionedLibraries(
  text: string,
  words: string,
  { start: offset, spans }: Block,
  isEntry: boolean,
): Mention[] {
  const headsEntry = (start: number, end: number): boolean =>
    isEntry && /^[|\s*`[]*$/.test(text.slice(0, start)) && !/^[*`]*:[*\s]*(?:[A-Z`]|$)/.test(text.slice(end, end + 9));
  const versioned = [...(/\d/.test(text) ? text.matchAll(VERSIONED) : [])].map(({ 0: whole, index, groups = {} }) => ({
    offset: offset + index,
    text: whole,
    name: groups.name ?? '',
    version: groups.version,
    isRequirement:
      REQUIRES.test(text.slice(Math.max(0, index - 40), index)) ||
      /^\W{0,4}(?:is )?(?:required|project)/.test(text.slice(index + whole.length, index + whole.length + 20)),
    orLater: groups.least !== undefined || groups.more === '+' || text.startsWith(' or ', index + whole.length),
    listed: headsEntry(index, index + whole.length) && /[*`]$/.test(text.slice(0, index)),
  }));
  const taken = new Set(versioned.map((mention) => mention.offset));
  const inBold = [...words.matchAll(BOLD)]
    .map(({ index, 1: name = '' }) => ({ name, start: offset + index + 2 }))
    .filter(({ name }) => ENTRY_NAME.test(name));
  const inCode = spans
    .filter(({ kind }) => kind === 'code')
    .map(({ start, end }) => ({ name: text.slice(start - offset, end - offset), start }))
    .filter(({ name }) => PACKAGE_NAME.test(name));
  const named = [...inBold, ...inCode].flatMap(({ name, start }) => {
    if (taken.has(start)) return [];
    const listed = headsEntry(start - offset, start - offset + name.length);
    return { offset: start, text: name, name, orLater: false, isRequirement: false, listed };
  });
  return [...versioned, ...named];
}
