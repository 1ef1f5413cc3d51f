import { only } from '../util/index.ts';
import { knownAlternative, OFTEN_BESIDE_ANOTHER } from './alternatives.ts';
import { type Assertion, assertionsOf, DURATION } from './assertions.ts';
import type { Quantity } from './quantities.ts';
import { isSameValue } from './quantities.ts';

/** How two statements contradict each other. */
export type Disagreement = 'value' | 'choice' | 'reversal' | 'denial';

/** A statement, read once for any number of comparisons. */
export interface Statement {
  assertions: Assertion[];
  /** The environments and platforms that it names anywhere. */
  setting: string;
}

export const ENVIRONMENT =
  /\b(?:staging|prod(?=uction\b|\b)|dev(?=elopment\b|\b)|local(?=ly\b)|sandbox|ios|android|windows|macos|linux|legacy)/gi;

/** Cues are a number, a name, a setting or an opposing word. Texts with no cue or well-known tool never disagree. */
export const CUES = {
  number:
    /\d|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twice|second|minute|hour|day|daily|night|week|month|year)/i,
  name: /[a-z][ `]*[A-Z]|[_=]|\b(?:with|through|via|use|using|by|to) `?\w+\/|\bis (?:our|the|used)\b/,
  setting: /\b(?:default|level|mode|format|strategy|branch|currency|locale|encoding|algorithm)/i,
  against:
    /n['’]t|\b(?:no|never|cannot|avoid|stop|disa|forbid|ban|prohibit|optional|off|instead|rather|over|switch|mov|migrat|replac|reject|drop|abandon|immutable|read-only|hid|manual|async|unencrypted|plaintext|private|false|exclu|opt-out|insensitive|descending|hard)/i,
};

/** A prefilter that is far cheaper than parsing the statement. */
export const mayDisagree = (text: string): boolean => Object.values(CUES).some((cue) => cue.test(text));

export function readStatement(text: string): Statement {
  const named = new Set(text.match(ENVIRONMENT)?.map((word) => word.toLowerCase()));
  return { assertions: assertionsOf(text), setting: [...named].sort().join() };
}

const mentions = ({ terms, rejected }: Assertion, term: string): boolean => terms.has(term) || rejected.has(term);

/** True when the term narrows a subject of `other`, as "staff sessions" or "session locks" narrows "sessions". */
function isCompoundOf(
  [modifier, head, isPlural]: Assertion['modifiers'][number],
  term: string,
  other: Assertion,
): boolean {
  if (modifier === term) return other.terms.has(head);
  // What follows a plural is its verb: "batches hold".
  return (
    head === term &&
    !isPlural &&
    other.terms.has(modifier) &&
    (other.isDenied || other.quantities.length > 0) &&
    !other.modifiers.some(([first]) => first === modifier)
  );
}

/** How the subjects of two assertions compare, without the terms that they are said to differ in. */
function compare(
  a: Assertion,
  b: Assertion,
  aside: string[] = [],
): { shared: number; onlyA: number; onlyB: number; fewer: number; more: number; isNarrowed: boolean } {
  const own = (one: Assertion, other: Assertion): string[] =>
    [...one.terms].filter((term) => !mentions(other, term) && !aside.includes(term));
  const narrows = (one: Assertion, other: Assertion): boolean =>
    own(one, other).some(
      (term) => one.scope.has(term) || one.modifiers.some((pair) => isCompoundOf(pair, term, other)),
    );
  const [onlyA, onlyB] = [own(a, b).length, own(b, a).length];
  return {
    shared: [...a.terms].filter((term) => b.terms.has(term) && term !== DURATION).length,
    onlyA,
    onlyB,
    fewer: Math.min(onlyA, onlyB),
    more: Math.max(onlyA, onlyB),
    isNarrowed: narrows(a, b) || narrows(b, a),
  };
}

/** True for "Pool size is 10" against "is 25". Where two of the numbers differ, they are steps of one scale. */
function differInValue(a: Assertion, b: Assertion, isSameCode: boolean): boolean {
  if (a.isDenied || b.isDenied || (a.bound && b.bound && a.bound !== b.bound)) return false;
  const rivalsOf = (one: Quantity): Quantity[] => b.quantities.filter(({ dimension }) => dimension === one.dimension);
  const differing = only(
    a.quantities.filter((one) => rivalsOf(one).length > 0 && !rivalsOf(one).some((rival) => isSameValue(one, rival))),
  );
  if (!differing || rivalsOf(differing).length > a.quantities.length) return false;
  if (typeof differing.value === 'string' && (a.isOneOfMany || b.isOneOfMany)) return false;
  const { shared, fewer, more, isNarrowed } = compare(a, b);
  const evidence = shared + Number(isSameCode);
  return !isNarrowed && shared > 0 && (fewer === 0 ? more < evidence : more === 1 && evidence >= 4);
}

/** True for "Mail goes through Postmark" against "through SES". */
function differInChoice(a: Assertion, b: Assertion, isSameCode: boolean): boolean {
  const picked = [...a.choices].filter(([name]) => !b.terms.has(name));
  const rivals = [...b.choices].filter(([name]) => !a.terms.has(name));
  if (a.isDenied || b.isDenied || picked.length === 0 || rivals.length === 0) return false;
  if (a.isOneOfMany || b.isOneOfMany) return false;
  const [jobs, rivalJobs] = [picked.flatMap(([, known]) => known), rivals.flatMap(([, known]) => known)];
  const names = [...picked, ...rivals].map(([name]) => name);
  const common = jobs.filter((job) => rivalJobs.includes(job));
  if (common.length === 0) {
    // Nothing says that unknown names are alternatives, except that all else is the same.
    const { shared, more } = compare(a, b, names);
    return (jobs.length === 0 || rivalJobs.length === 0) && more === 0 && shared >= 2 && a.picksPlace === b.picksPlace;
  }
  return common.some(({ topic }) => {
    const { shared, fewer, more, isNarrowed } = compare(a, b, [...names, ...topic]);
    const isOnTopic = [a, b].every(({ terms }) => topic.some((term) => terms.has(term)));
    if (isNarrowed || fewer > 0) return false;
    if (shared === 0 && !isOnTopic && !isSameCode && names.some((name) => OFTEN_BESIDE_ANOTHER.test(name)))
      return false;
    return more === 0 || (topic.length > 0 && more <= 2 && (shared > 0 || isOnTopic || isSameCode));
  });
}

/** True when `a` rejects by name what `b` chooses. */
function reverses(a: Assertion, b: Assertion, isSameCode: boolean): boolean {
  const rejected = [...a.rejected];
  if (a.isDenied || b.isDenied || rejected.length === 0 || !rejected.every((term) => b.terms.has(term))) return false;
  if ([...a.terms].every((term) => b.terms.has(term)) || [...a.choices.keys()].some((name) => b.choices.has(name)))
    return false;
  const isMutual = [...b.rejected].some((term) => a.terms.has(term));
  const details = [...a.modifiers, ...b.modifiers].flatMap(([modifier, head]) =>
    a.rejected.has(head) || b.rejected.has(head) ? modifier : [],
  );
  const topic = rejected.flatMap((term) => knownAlternative(term)?.jobs ?? []).flatMap((job) => job.topic);
  const aside = [...a.choices.keys(), ...topic, ...(isMutual ? details : [])];
  const { shared, onlyA, onlyB, isNarrowed } = compare(a, b, aside);
  if (isNarrowed) return false;
  if (isMutual) return shared > 0 || isSameCode || Math.min(onlyA, onlyB) === 0;
  return onlyB <= Number(isSameCode) * 2 + Math.max(0, shared - 1) && (shared > 0 || isSameCode || onlyA === 0);
}

/** True when `a` denies what `b` asserts. A denial that is more specific than the assertion is only an exception. */
function denies(a: Assertion, b: Assertion, isSameCode: boolean): boolean {
  if (!a.isDenied || b.isDenied || a.quantities.length > 0) return false;
  const { shared, onlyB, isNarrowed } = compare(a, b, [DURATION]);
  if (isNarrowed || ![...a.terms].every((term) => b.terms.has(term))) return false;
  const [ours, theirs] = [[...a.terms], [...b.terms]];
  const isSwapped =
    shared > 2 && !a.isPassive && !b.isPassive && ours[0] === theirs.at(-1) && theirs[0] === ours.at(-1);
  if (shared === 1) return onlyB === 0 || (b.choices.has(ours[0] ?? '') && a.choices.size > 0);
  return !isSwapped && onlyB < shared + Number(isSameCode);
}

function between(a: Assertion, b: Assertion, isSameCode: boolean): Disagreement | undefined {
  if (reverses(a, b, isSameCode) || reverses(b, a, isSameCode)) return 'reversal';
  if (denies(a, b, isSameCode) || denies(b, a, isSameCode)) return 'denial';
  if (differInValue(a, b, isSameCode) && differInValue(b, a, isSameCode)) return 'value';
  return differInChoice(a, b, isSameCode) ? 'choice' : undefined;
}

/**
 * How two statements contradict each other, if they clearly do. `isSameCode` says that both cite one definition, which
 * counts as one more shared word.
 */
export function disagreementOf(a: Statement, b: Statement, isSameCode = false): Disagreement | undefined {
  const [[first], [second]] = [a.assertions, b.assertions];
  if (!first || !second || a.setting !== b.setting) return undefined;
  const opening = between(first, second, isSameCode);
  if (opening) return opening;
  // A later clause takes its subject from the first, so the first clauses must be about the same thing.
  const { shared, fewer, isNarrowed } = compare(first, second);
  for (const one of a.assertions) {
    for (const other of b.assertions) {
      const isAboutOneThing =
        one === first || other === second ? !isNarrowed : shared > 0 && fewer === 0 && !isNarrowed;
      const found = isAboutOneThing && one.terms.size > 1 && other.terms.size > 1 && between(one, other, isSameCode);
      if (found) return found;
    }
  }
  return undefined;
}
