import { bareWords, sum } from '../../util/index.ts';
import {
  asInstruction,
  contradicts,
  endsWithRequest,
  isStanding,
  liftsInstruction,
  overlap,
  type Sentence,
  subjectTerms,
} from '../../wording/index.ts';

const MAX_INSTRUCTIONS = 300;
const MAX_COMPARED = 30;
/** A longer message is mostly a specification or a pasted review, whose demands end with its task. */
const MAX_TYPED_CHARS = 1500;

interface Rule {
  text: string;
  /** How long the rule clearly applies. Undefined when that is in doubt. */
  lasts?: 'request' | 'conversation';
  isContradictedBy?(sentence: string): boolean;
}

function standingRule(text: string, isOfPlan = false): Rule {
  const lasts = isOfPlan || endsWithRequest(text) ? 'request' : 'conversation';
  return { text, lasts, isContradictedBy: contradicts(text) };
}

/** The user's sentences that are worded as rules, in the order given, without those that were lifted. */
export class InstructionList {
  private readonly byKey = new Map<string, Rule>();

  get all(): string[] {
    return [...this.byKey.values()].map(({ text }) => text);
  }

  /** The instructions that clearly still apply. The others are quoted among the user's messages. */
  get standing(): string[] {
    return [...this.byKey.values()].flatMap(({ text, lasts }) => (lasts ? text : []));
  }

  /** Takes the sentences of one message. */
  observe(sentences: Sentence[]): void {
    const isTyped = sum(sentences.map(({ text }) => text.length)) <= MAX_TYPED_CHARS;
    const isPlan = /\b(?:the|this|my|following) plan\b/i.test(sentences[0]?.text ?? '') && sentences.length > 2;
    const earlier = [...this.byKey.values()].filter(({ lasts }) => lasts).slice(-MAX_COMPARED);
    for (const sentence of sentences) {
      for (const rule of isTyped ? earlier : []) if (rule.isContradictedBy?.(sentence.text)) rule.lasts = undefined;
      const instruction = asInstruction(sentence);
      if (liftsInstruction(sentence.text) && this.lift(sentence.text))
        this.add({ text: sentence.text, lasts: 'conversation' });
      else if (instruction)
        this.add(
          isStanding(instruction, isTyped)
            ? standingRule(instruction.text, isPlan && instruction.binds !== 'project')
            : { text: instruction.text },
        );
    }
  }

  /** Takes over a standing instruction of an earlier handoff, which may lift one that was given before it. */
  carry(text: string): void {
    if (!this.byKey.delete(bareWords(text)) && liftsInstruction(text)) this.lift(text);
    this.add(standingRule(text));
  }

  /** Call it when the user makes a new request. */
  endRequest(): void {
    for (const rule of this.byKey.values()) if (rule.lasts === 'request') rule.lasts = undefined;
  }

  private add(rule: Rule): void {
    const key = bareWords(rule.text);
    // At the limit, a middle rule is dropped, preferably a doubtful one. The first and last rules matter most.
    if (!this.byKey.has(key) && this.byKey.size >= MAX_INSTRUCTIONS) {
      const later = [...this.byKey].slice(MAX_INSTRUCTIONS / 2);
      this.byKey.delete((later.find(([, { lasts }]) => !lasts) ?? later[0])?.[0] ?? '');
    }
    this.byKey.set(key, rule);
  }

  /** Removes the instruction that the sentence takes back, if it plainly names one. */
  private lift(sentence: string): boolean {
    const terms = subjectTerms(sentence);
    const isNamed = (key: string, named: ReadonlySet<string>): boolean =>
      // "Don't edit the tests" has only common words, so its last ones have to be repeated.
      named.size > 0 ? overlap(named, terms) > 0.6 : bareWords(sentence).includes(key.split(' ').slice(-2).join(' '));
    const lifted = [...this.byKey].findLast(([key, { text }]) => isNamed(key, subjectTerms(text)));
    return lifted !== undefined && this.byKey.delete(lifted[0]);
  }
}
