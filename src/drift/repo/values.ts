import { countWord, indexOfWord } from '../../code/index.ts';
import { memoize, only, unique } from '../../util/index.ts';
import { formsOf, type ValueClaim } from '../claims/values.ts';
import { isForeign } from '../paths.ts';
import { isTest, type SourceFile } from './code-search.ts';
import { whenClaimed } from './lapsed.ts';
import { extractions } from './narration.ts';
import type { Repo } from './repo.ts';
import type { Tree } from './tree.ts';

/** A value in a line of code, with the text on both sides. */
interface Slot {
  before: string;
  value: string;
  after: string;
}

export interface ChangedValue {
  claim: ValueClaim;
  path: string;
  /** The value now. Undefined when it is gone and no replacement is known. */
  now?: string;
}

/** A product such as `5 * 60`, a number, or a word. */
const VALUE = /\d[\d_]*(?:\.\d+)?(?: ?\* ?\d[\d_]*)*(?![\w-]|\.\d)|\w+(?:[./-]\w+)*/g;
/** A number with a unit or a type, such as `30s`, `5000L` or `50u32`. */
const SUFFIXED = /^(\d[\d_]*(?:\.\d+)?)([a-z]{1,5}|[fiu]\d+)$/i;
/** Blanking every comment of a file would cost more than all the rest, and one line is enough to judge. */
const COMMENT = /^(?:\/?\*|--\s|\/\/|#(?!define|\[)).*|\s(?:\/\/|#\s).*/;
const DEFAULT_BELOW = /^(?:\n[^\n{}()]*){0,3}?\n\s*(["']?default(?:_?value)?["']? ?[=:].*)/i;
const MAY_HOLD_VALUE = /[\d"'`]|\S=|: /;
const MAX_LINE_CHARS = 300;
/** A name that more files hold is too common to be one setting. */
const MAX_FILES = 30;

const isOwnCode = ({ path }: SourceFile): boolean =>
  !isTest(path) && !isForeign(path) && !/(?:^|\/)(?:examples?|dist)\//.test(path);

const withoutComment = (line: string): string => line.trim().replace(COMMENT, '').trimEnd();

/** The slots that start at `from` or later. */
function slotsIn(line: string, from = 0): Slot[] {
  const slots: Slot[] = [];
  for (const { 0: value, index } of line.matchAll(VALUE))
    if (index >= from) slots.push({ before: line.slice(0, index), value, after: line.slice(index + value.length) });
  return slots;
}

function linesWith(code: string, word: string): string[] {
  const lines: string[] = [];
  for (let at = indexOfWord(code, word); at >= 0; ) {
    const found = code.indexOf('\n', at);
    const end = found < 0 ? code.length : found;
    const line = withoutComment(code.slice(code.lastIndexOf('\n', at) + 1, end));
    // An option's default is often a few lines below its name.
    const below = /[,({]$/.test(line) ? (DEFAULT_BELOW.exec(code.slice(end, end + MAX_LINE_CHARS))?.[1] ?? '') : '';
    if (line.length < MAX_LINE_CHARS && countWord(line, word) > 0)
      lines.push(`${line} ${withoutComment(below)}`.trimEnd());
    at = indexOfWord(code, word, end);
  }
  return lines;
}

function isValue({ value, before, after }: Slot, { forms, isPort }: ValueClaim): boolean {
  if (isPort && !/port|listen|:$/i.test(before) && !after.startsWith(':')) return false;
  const [, digits, unit] = SUFFIXED.exec(value) ?? [];
  if (digits && formsOf(digits, unit).some((form) => forms.includes(form))) return true;
  if (!/^\d[\d_.* ]*$/.test(value)) return forms.some((form) => value === form || value.startsWith(`${form}.`));
  const factors = value.split('*').map((factor) => Number(factor.replaceAll('_', '')));
  return [factors[0], factors.reduce((product, factor) => product * factor)].some((number) =>
    forms.includes(`${number}`),
  );
}

const wordsFor = ({ setting, text }: ValueClaim): string[] => setting?.spellings ?? [text];

/** The places in a file where the claim's value could stand: after the setting, or anywhere on a line with the value. */
function slotsFor(claim: ValueClaim, code: string): Slot[] {
  return wordsFor(claim).flatMap((word) =>
    linesWith(code, word)
      .filter((line) => MAY_HOLD_VALUE.test(line))
      .flatMap((line) => slotsIn(line, claim.setting ? line.indexOf(word) + word.length : 0))
      // A word is a value where it is quoted or assigned. Elsewhere it is a name.
      .filter(
        ({ before, value }) => /^\d/.test(value) || (claim.setting ? /(?:["'`]|\S=|: )$/ : /["'`]$/).test(before),
      ),
  );
}

/** The lines that are the same up to the value. If that part is short, as in `- "3000:80"`, the rest must match too. */
function linesLike({ before, after }: Slot, code: string): string[] {
  const hasHead = /[a-z]{3}/i.test(before);
  const [word] = /\w+/.exec(hasHead ? before : after) ?? [];
  return word
    ? linesWith(code, word).filter((line) => line.startsWith(before) && (hasHead || line.endsWith(after)))
    : [];
}

/** What stands today where the value stood, on a line that the old file did not have. */
function successorOf(old: Slot, oldLines: string[], code: string): string | undefined {
  const slots = linesLike(old, code)
    .filter((line) => !oldLines.includes(line))
    .flatMap((line) => slotsIn(line).filter(({ before }) => before === old.before));
  const isNumber = ({ value }: Slot): boolean => /^\d/.test(value);
  const isQuoted = /["'`=]$/.test(old.before);
  const alike = slots.filter(
    (slot) =>
      slot.value !== old.value &&
      isNumber(slot) === isNumber(old) &&
      (isNumber(old) || isQuoted || slot.after === old.after),
  );
  return only(unique(alike.map(({ value }) => value)));
}

/** The values that the code had when the line was written, and in whose place it now has another. */
export async function findChangedValues(repo: Repo, claims: ValueClaim[]): Promise<ChangedValue[]> {
  const filesNow = memoize(async (word: string) => (await repo.code.filesWith(word)).filter(isOwnCode));
  const holders = new Map<ValueClaim, SourceFile[]>();
  await Promise.all(
    claims.map(async (claim) => {
      const files = unique((await Promise.all(wordsFor(claim).map(filesNow))).flat());
      if (files.length > MAX_FILES) return;
      const assigning: SourceFile[] = [];
      for (const file of files) {
        const slots = slotsFor(claim, file.text);
        if (slots.some((slot) => isValue(slot, claim))) return;
        if (slots.length > 0) assigning.push(file);
      }
      const isInDoubt = claim.setting ? assigning.length > 0 : claim.isPort || files.length === 0;
      if (isInDoubt && /asserted|tentative/.test(claim.stance)) holders.set(claim, assigning);
    }),
  );
  const oldFiles = async (tree: Tree, claim: ValueClaim): Promise<{ path: string; text: string }[]> => {
    if (!claim.setting) return (await tree.changedFilesWith(claim.text)).filter(isOwnCode);
    const changed = (holders.get(claim) ?? []).filter(({ path }) => tree.differences.has(path));
    return Promise.all(changed.map(async ({ path }) => ({ path, text: (await tree.read(path)) ?? '' })));
  };
  const written = await whenClaimed(repo, [...holders.keys()], {
    key: (claim) => ['value', wordsFor(claim), claim.forms, claim.isPort, holders.get(claim)?.map(({ path }) => path)],
    words: ({ setting }) => (setting ? [setting.text] : []),
    async ask(tree, claim) {
      const places = (await oldFiles(tree, claim)).flatMap(({ path, text }) =>
        slotsFor(claim, text)
          .filter((slot) => isValue(slot, claim))
          .map((slot) => ({ path, slot, siblings: linesLike(slot, text) })),
      );
      return places.length > 0 ? places : undefined;
    },
  });
  // A key counts as gone only while its siblings are still written in full. Otherwise code may build it from parts.
  const siblingsOf = ({ text, setting }: ValueClaim): string[] =>
    !setting && /^[a-z_-]+\.\D+$/.test(text) ? ['"', "'"].map((quote) => `${quote}${text.split('.')[0]}.`) : [];
  const spelledOut = await repo.code.find([...written.keys()].flatMap(siblingsOf), 'source');
  // "Raised from 5 to 10" gives the new value too.
  const isGiven = ({ claim, now = '' }: ChangedValue): boolean =>
    claims.some(
      (other) =>
        other.setting && other.setting === claim.setting && isValue({ before: '', value: now, after: '' }, other),
    );
  const keyFiles = [...written].flatMap(([claim, { fact }]) => (siblingsOf(claim).length > 0 && fact[0]?.path) || []);
  const [moves, isExtracted] = await Promise.all([repo.follow(keyFiles), extractions(repo.pageHistory)]);
  return [...written].flatMap(([claim, then]) => {
    if (isExtracted(claim.page, moves.get(then.fact[0]?.path ?? '')?.commit)) return [];
    const places = then.fact.map(({ path, slot, siblings }) => ({
      claim,
      path,
      now: successorOf(slot, siblings, repo.read(path) ?? ''),
    }));
    if (places.some(isGiven)) return [];
    return (
      places.find(({ now }) => now) ??
      (siblingsOf(claim).some((start) => spelledOut.has(start)) ? places.slice(0, 1) : [])
    );
  });
}
