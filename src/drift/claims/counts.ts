import type { Claim, Passage, PathClaim } from './claim.ts';
import { claimIn, codeOf } from './passages.ts';
import type { Word } from './scripts.ts';

/** What the line cites beside a count or a list. */
interface Cited {
  paths: PathClaim[];
  names: string[];
}

/** `text` is a phrase such as "12 up migrations". */
export interface CountClaim extends Claim, Cited {
  count: number;
  /** In the singular, and in lower case. */
  noun: string;
  saysAll: boolean;
  /** True when a word such as "public" selects only some of the things, so that a new one need not count. */
  isPart: boolean;
  /** How many more the sentence accounts for, as in "plus one hidden". */
  rest: number;
  /** The text around the count, which may name the things. */
  context: string;
}

/** `text` is the first item. */
export interface ListClaim extends Claim, Cited {
  items: Word[];
  /** False when words such as "etc." say that there are more. */
  isClosed: boolean;
  saysAll: boolean;
  /** The word that introduces the list, in the singular, and in lower case. */
  label: string;
}

const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const PLURAL = '[a-z]{2,}[a-rt-z]s';
const COUNT = new RegExp(
  String.raw`(?<![\w.,~<>≤≥#$/–-])(?<count>\d{1,3}|${NUMBERS.slice(2).join('|')})\** (?:(?!(?:of|to|or|and|in|for|is|are|per|more|other|new)\b)[a-z][\w-]* ){0,2}?(?<noun>${PLURAL})\b|\b(?<numbered>${PLURAL}) 0*1[-–](?<last>\d{1,3})\b`,
  'gi',
);
const ROUGH =
  /\b(?:about|around|over|under|than|up to|least|most|max(?:imum)?|min(?:imum)?|every|first|last|top|next|step|phase|the other|these|those|approx\w*|or|to|added|created|wrote|removed|fixed|from|were|had)[\s*]+$/i;
const PART =
  /\b(?:\w+-facing|built-?in|top-level|public|visible|internal|core|main|primary|major|key|stable|active|required|optional|default|original|initial|legacy|read-only)\b/i;
const REST = new RegExp(
  String.raw`^(?:(?!; |\.\s+[A-Z]).){0,200}?(?:\bplus\b|(?:\+|\band)(?= (?:\d|one|two))) ?(\d{1,3}\b|${NUMBERS.join('|')})?`,
  's',
);
const UNIT = /^(?:second|minute|hour|day|week|month|year|time|line|char|character|byte|token|space|word|retry)$/;
const ITEM = '`?[A-Za-z][\\w.-]{0,60}/?`?';
const LIST = new RegExp(
  String.raw`(?<=^|[\s(])${ITEM}(?:(?:,\s(?:and |or )?| [|/] )${ITEM}){1,60}(?: (?:and|or) ${ITEM})?`,
  'g',
);
const OPEN =
  /\b(?:e\.g|etc|such as|like|includ\w+|example|among|others?|more|key|main|common\w*|notabl\w+|most\w*)\b|\.\.\.|…/i;

const numberOf = (written: string): number => Number(written) || NUMBERS.indexOf(written.toLowerCase()) + 1;

export const singular = (word: string): string =>
  word
    .toLowerCase()
    .replace(/ies$/, 'y')
    .replace(/(?:(?<=ch|ss|x)e)?s$/, '');

/** What the line cites, or else what its parent list item cites. */
function citedAt(passage: Passage, offset: number): Cited {
  const { page, block } = passage;
  const isCode = block.kind === 'code';
  const start = isCode ? page.text.lastIndexOf('\n', offset) : block.start;
  const end = isCode ? offset + passage.text.slice(offset - block.start).search(/$/m) : block.end;
  const within = (from: number, to: number): PathClaim[] =>
    [page.claims.paths, page.claims.links].flatMap((all) =>
      all.filter((path) => path.offset >= from && path.offset < to),
    );
  const parent = block.kind === 'paragraph' ? page.blocks[block.parent ?? -1] : undefined;
  const isNear = (one: Word): boolean => Math.abs(one.offset - offset) < 200;
  const own = within(start, end).filter(isNear);
  const names = (isCode ? [] : codeOf(passage)).filter(
    (span) => isNear(span) && /^[A-Z]\w{3,}$|^[a-z]+[A-Z_]\w+$/.test(span.text),
  );
  return {
    paths: (own.length > 0 || !parent ? own : within(parent.start, parent.end)).slice(0, 3),
    names: names.map(({ text }) => text),
  };
}

export function countsIn(passage: Passage): CountClaim[] {
  const { words, block } = passage;
  return [...words.matchAll(COUNT)].flatMap(({ 0: text, index, groups = {} }) => {
    const count = numberOf(groups.count ?? groups.last ?? '');
    const noun = singular(groups.noun ?? groups.numbered ?? '');
    const before = words.slice(Math.max(0, index - 20), index);
    if (count < 3 || UNIT.test(noun) || ROUGH.test(before)) return [];
    const offset = block.start + index;
    const saysAll = /\ball\W+$/i.test(before);
    const after = words.slice(index + text.length, index + text.length + 250);
    const [more, others = 'one'] = REST.exec(block.kind === 'code' ? after.replace(/\n.*/s, '') : after) ?? [];
    // "Migrations 1-9 build the schema" stays true when a tenth is added.
    const isSubject = groups.last !== undefined && /(?:^|[.;:|(] ?)[\s*]*$/.test(before) && /^\** [a-z]/.test(after);
    const isPart = isSubject || PART.test(text.slice(0, text.lastIndexOf(' ')));
    const details = { count, noun, saysAll, isPart, rest: more ? numberOf(others) : 0, context: passage.text };
    return Object.assign(claimIn(passage, { text, offset }), details, citedAt(passage, offset));
  });
}

export function listsIn(passage: Passage): ListClaim[] {
  const { text, block } = passage;
  return [...text.matchAll(LIST)].flatMap(({ 0: list, index }) => {
    const items = [...list.matchAll(/[A-Za-z](?:[\w.-]*\w)?/g)]
      .map(({ 0: item, index: at }) => ({ text: item, offset: block.start + index + at }))
      .filter((item) => !/^(?:and|or|etc)$/.test(item.text));
    const [first] = items;
    if (!first || items.length < 3) return [];
    const isClosed = !OPEN.test(text.slice(Math.max(0, index - 60), index + list.length + 20));
    const { paths, names } = citedAt(passage, first.offset);
    const others = names.filter((name) => !items.some((item) => item.text === name));
    const lead = text.slice(Math.max(0, index - 60), index);
    const saysAll = /\b(?:all|only|exactly|every|supported|available)\b[^.;]*$/i.test(lead);
    const label = singular(/(\w+)(?:\W+(?:are|has|holds|contains))?\W*$/.exec(lead)?.[1] ?? '');
    return Object.assign(claimIn(passage, first), { items, isClosed, saysAll, label, paths, names: others });
  });
}
