import type { ConversationEvent } from '../../agents/index.ts';
import { asInstruction, findDecisions, isFinding, sentencesOf } from '../../wording/index.ts';
import { findHandoffPrompt } from '../prompt.ts';

const RECENT_STEPS = 12;
const OPENING_STEPS = 3;

/** A step with a lower number is kept longer. */
const WORTH = { frame: 0, lasting: 1, work: 2, rest: 3 };

/** Steps with the same subject replace one another. */
function subjectOf(step: ConversationEvent): string | undefined {
  if (step.kind === 'edit') return `edit ${step.path}`;
  if (step.kind === 'command') return `command ${step.command}`;
  return step.kind === 'todos' || step.kind === 'summary' ? step.kind : undefined;
}

/** What is left of a step that is no longer recent, and its worth. */
function aged(step: ConversationEvent): { step: ConversationEvent; worth: number } {
  if (step.kind === 'assistant') {
    const informative = sentencesOf(step.text).flatMap(({ text }) => (isFinding(text) ? text : []));
    const decisions = findDecisions(step.text);
    const text = [
      ...decisions,
      ...informative.filter((one) => !decisions.some((decision) => decision.includes(one))),
    ].join('\n');
    return text
      ? { step: { ...step, text }, worth: decisions[0] ? WORTH.lasting : WORTH.work }
      : { step, worth: WORTH.rest };
  }
  if (step.kind === 'todos' || step.kind === 'goal-cleared') return { step, worth: WORTH.lasting };
  if (step.kind !== 'user') return { step, worth: WORTH.work };
  const binds =
    findHandoffPrompt(step.text) || findDecisions(step.text)[0] || sentencesOf(step.text).some(asInstruction);
  return { step, worth: binds ? WORTH.lasting : WORTH.work };
}

/** The steps that fit in `maxChars` of JSON: the first and the last, then rules and decisions, then the newest. */
export function condense(steps: ConversationEvent[], maxChars: number): ConversationEvent[] {
  const lastOfSubject = new Map(steps.map((step, index) => [subjectOf(step), index]));
  const candidates = steps.flatMap((step, index) => {
    if (index < OPENING_STEPS || index >= steps.length - RECENT_STEPS) return { step, worth: WORTH.frame, index };
    const subject = subjectOf(step);
    return subject && lastOfSubject.get(subject) !== index ? [] : { ...aged(step), index };
  });
  let room = maxChars;
  return candidates
    .sort((a, b) => a.worth - b.worth || (a.worth <= WORTH.lasting ? a.index - b.index : b.index - a.index))
    .filter(({ step, worth }) => {
      const size = JSON.stringify(step).length;
      if (size > room && worth !== WORTH.frame) return false;
      room -= size;
      return true;
    })
    .sort((a, b) => a.index - b.index)
    .map(({ step }) => step);
}
