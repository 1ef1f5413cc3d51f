import { defineRules } from './rules.ts';
import { plainWords, sentencesOf } from './sentences.ts';

const MAX_STEP_CHARS = 500;
const MAX_STEPS = 8;
export const STEP_LIST =
  /^(?:\w+ )?(?:next(?: steps?)?|remaining(?: \w+)?|still (?:to do|open|needed)|to ?do|left to do|what'?s left|open items?|follow-?ups?)$|下一步|剩余/i;
export const LEFT_TO_DO = defineRules({
  opening: String.raw`^(?:next\b|then I|after that|remaining\b|what remains|still to do|to ?do:)`,
  stillOpen: String.raw`\b(?:still (?:open|needs?|to do|missing|have to|has to)|remains? to be|left to do|(?:is|are) next|next step)\b`,
  notYet: String.raw`\b(?:have|has)(?: not|n'?t) (?:been )?\w+.*\byet\b|\bI(?:'ll| will)\b.*\bnext\b`,
  chinese: '^(?:下一步|接下来)',
});
export const INTENTION =
  /\b(?:let me(?! know)|let's|I(?:'ll| will| need to|'m (?:now )?\w+ing| am (?:now )?\w+ing)|moving (?:on )?to)\b|^now\b|[:：]$|^我(?:先|来|会|现在)/i;

/** What an agent's message names as still to do. In mid-turn, that includes what it was about to do. */
export function nextStepsIn(message: string, isTurnOver: boolean): string[] {
  const sentences = sentencesOf(message).filter(({ text }) => text.length <= MAX_STEP_CHARS);
  // Older transcripts do not tell a finished turn from one that was cut between a sentence and its tool call.
  const isOpen =
    !isTurnOver || /^(?:now,? )?(?:let me (?!know)|I['’]ll (?!wait|leave|be\b))/i.test(sentences.at(-1)?.text ?? '');
  const intention = isOpen ? sentences.findLast(({ text }) => INTENTION.test(plainWords(text))) : undefined;
  return sentences
    .filter((sentence) => {
      const { text, under } = sentence;
      if (sentence === intention) return true;
      return !/[:：]\**$/.test(text) && (under ? STEP_LIST.test(under) : LEFT_TO_DO.test(plainWords(text)));
    })
    .slice(-MAX_STEPS)
    .map(({ text }) => text);
}
