import { LEFT_TO_DO, STEP_LIST } from './next-steps.ts';
import { plainWords, sentencesOf } from './sentences.ts';
import { overlap, subjectTerms } from './terms.ts';

export const NOT_DONE =
  /\b(?:not|never|cannot|unable|skip\w*|left|still|yet|remain\w*|pending|fail\w*|except|will|should|would|could|needs?|only|first)\b|n't\b|'ll\b|\?$/i;
export const ALL_DONE =
  /^(?:all )?(?:done|finished)[.!]?$|\b(?:all|both|every|remaining)\b.{0,30}\b(?:todos?|steps?|items?|tasks?)\b.{0,20}\b(?:done|finished|completed?)\b|\b(?:finished|completed|did) (?:all|both|every|the remaining|the rest)\b|\beverything\b.{0,25}\b(?:done|finished|complete)\b/i;

export const SPEAKS_OF_STEPS = /\b(?:todos?|steps?|items?|remaining|the rest)\b/i;

const SAME_SUBJECT = 0.6;

/**
 * The steps that an agent's report says it has done: those that it names or, if it names none, all when it says so. From
 * an agent that was not handed the steps, a bare "Done" is about other work.
 */
export function stepsReportedDone(steps: string[], report: string, wasHanded: boolean): string[] {
  const sentences = sentencesOf(report).map(({ text, under = '' }) => {
    const plain = plainWords(text);
    const isLeft = NOT_DONE.test(plain) || LEFT_TO_DO.test(plain) || STEP_LIST.test(under) || NOT_DONE.test(under);
    return { plain, isLeft, terms: subjectTerms(text) };
  });
  const about = (step: string): typeof sentences =>
    sentences.filter(({ terms }) => overlap(subjectTerms(step), terms) >= SAME_SUBJECT);
  const named = steps.filter((step) => about(step).length > 0);
  const saysAll = sentences.some(
    ({ plain }) =>
      ALL_DONE.test(plain) &&
      (wasHanded || SPEAKS_OF_STEPS.test(plain)) &&
      !NOT_DONE.test(plain.replace(/remaining/i, '')),
  );
  const hasCaveat = sentences.some(({ plain, isLeft }) => isLeft && !ALL_DONE.test(plain));
  const isBare = sentences.some(({ plain }) => /^(?:done|finished)\W*$/i.test(plain)) && named.length > 0;
  if (saysAll && !hasCaveat && !isBare) return steps;
  return named.filter((step) => about(step).every(({ isLeft }) => !isLeft));
}
