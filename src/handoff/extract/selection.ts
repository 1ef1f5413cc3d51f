import { groupBy } from '../../util/index.ts';
import { subjectTerms } from '../../wording/index.ts';

export interface Candidate {
  text: string;
  /** The weight of the candidate's kind and position. With 0, it is chosen only when another candidate needs it. */
  weight: number;
  /** The candidate that has to be quoted with this one. */
  needs?: Candidate;
}

/** The room that a passage takes besides its text, in characters. It keeps fragments from beating sentences. */
const OVERHEAD = 60;
/** The factor by which a word's value falls each time that it is quoted. */
const REPEAT_WORTH = 0.7;
/** The share of its context's size that is charged to a candidate, since its neighbours need the same context. */
const CONTEXT_SHARE = 0.5;
/** Each step weighs every candidate, so those with no chance are set aside first. */
const MAX_CANDIDATES = 1200;
const MAX_ALIKE = 8;
/** An identifier, a number or a file name. Its parts may be common words while the whole is specific. */
const NAME = /\b(?:[A-Za-z]{0,40}[a-z][A-Z_]\w+|\d[\d.]+\b|[\w-]{1,60}\.[a-z]{1,4}\b)/g;

interface Word {
  worth: number;
  count: number;
}

/** Yields candidates by the most new words for their length. It skips those that `known` already contains. */
export function* rankByNovelty<T extends Candidate>(candidates: T[], known: string): Generator<T> {
  const vocabulary = new Map<string, Word>();
  const wordsOf = (text: string): Word[] =>
    [...subjectTerms(text), ...new Set(text.match(NAME))].map((term) => {
      const word = vocabulary.get(term) ?? { worth: 1, count: 0 };
      vocabulary.set(term, word);
      return word;
    });
  // Of sentences that differ only in their numbers, as in a loop over batches, the last few will do.
  const alike = groupBy(
    candidates.filter(({ weight, text }) => weight > 0 && !known.includes(text)),
    ({ text }) => text.replace(/\d+/g, '0'),
  );
  let open = [...alike.values()]
    .flatMap((group) => group.slice(-MAX_ALIKE))
    .map((candidate) => ({ candidate, words: wordsOf(candidate.text) }));
  // A word that the conversation keeps coming back to is its subject, and counts a little more.
  for (const { words } of open) for (const word of words) word.worth = (++word.count) ** 0.2;

  const taken = new Set<Candidate>();
  const worthOf = ({ candidate, words }: (typeof open)[number]): number => {
    let [novelty, chars] = [1, candidate.text.length + OVERHEAD];
    for (const { worth } of words) novelty += worth;
    for (let { needs } = candidate; needs && !taken.has(needs); needs = needs.needs)
      chars += needs.text.length * CONTEXT_SHARE;
    // The powers keep a dense list of names from beating a plain sentence.
    return (candidate.weight * novelty ** 0.7) / chars ** 0.85;
  };
  if (open.length > MAX_CANDIDATES) {
    const floor = open.map(worthOf).sort((a, b) => b - a)[MAX_CANDIDATES] ?? 0;
    open = open.filter((entry) => worthOf(entry) >= floor).slice(-2 * MAX_CANDIDATES);
  }
  while (open.length > 0) {
    const worths = open.map(worthOf);
    const best = open[worths.lastIndexOf(Math.max(...worths))]?.candidate as T;
    for (let one: Candidate | undefined = best; one && !taken.has(one); one = one.needs) {
      taken.add(one);
      for (const word of wordsOf(one.text)) word.worth *= REPEAT_WORTH;
    }
    // An exact repeat is dropped, even when there is room for it.
    open = open.filter(({ candidate }) => !taken.has(candidate) && candidate.text !== best.text);
    yield best;
  }
}
