import { anyOf, asInstruction, liftsInstruction, plainWords, type Sentence } from '../../memory/index.ts';
import { overlap, subjectTerms } from './terms.ts';

const MAX_INSTRUCTIONS = 300;
const MAX_STANDING_CHARS = 260;
/** A longer message is mostly a specification or a pasted review, whose demands end with its task. */
const MAX_TYPED_CHARS = 1500;

const LEAD_IN = String.raw`(?:(?:and|but|so|also|please|pls|just|btw|oh|ok|okay|no|important|remember|note)\b[\s,:]+)*`;
const ORDER = String.raw`${LEAD_IN}(?:do not|don'?t(?! (?:we|you|I|they|think|see|have|need|like|want|forget))|under no circumstances|stop \w+ing|stay (?:away|out)|hands off|no (?:new|more|extra|breaking|force)|only (?:use|touch|edit|change|modify))\b`;
const FOR_GOOD = anyOf(
  String.raw`^${LEAD_IN}(?:in this \w+,? )?(?:(?:we|you) (?:(?:should|must) )?)?(?:never|always) (?!\w+[^s\W]s )|^${LEAD_IN}(?:from now on|going forward)\b|\bfrom now on\W*$|\boff[- ]limits\b`,
);
const BINDS = anyOf(
  String.raw`^${ORDER}|^(?:avoid|out of scope|non-goals)[^:]{0,30}: `,
  String.raw`^.{0,100}(?:[,;—–]| -|\b(?:and|but|so)) (?:please )?(?:hands off|(?:never|do not|don'?t) (?:touch|change|edit|modify|add|commit|push|merge|delete|remove|use|run|break)\b)`,
  String.raw`^(?:\S+ ){1,5}(?:must(?: not|n'?t| never| always| stay| remain| keep)|(?:has|have|needs?) to (?:stay|remain)|cannot (?:be changed|change\W*$)|is (?:frozen|read-only)\W*$)`,
  String.raw`\bleave\b.{1,80}\b(?:alone|as (?:it )?is|untouched|unchanged)\b|^${LEAD_IN}keep\b.{1,60}\b(?:compatible|unchanged|stable|intact)\b`,
  String.raw`\bI (?:do not|don'?t) want (?:you to|any)\b|^I prefer\b|\b(?:until|unless) I (?:say|ask|tell|review|approve)\b|^.{0,80}\bbefore (?:you commit|committing)\b|^run\b.*\bbefore (?:every|each)\b`,
  String.raw`^${LEAD_IN}(?:we )?use \S+(?: \S+)?,? (?:not|never)\b|^(?:important|rule|constraint)s?:`,
  '不要|不准|不得|禁止|切勿|务必|しないで|ないでください|하지 ?마',
  String.raw`(?:^|\s)(?:niemals|(?:darf|dürfen|darfst)(?: \S+){0,4} (?:nicht|keine?)|bitte (?:nicht|keine?)|no (?:toques|cambies|uses|modifiques)|não (?:use|altere|mexa)|ne (?:touche|modifie|change)z? pas|никогда|не (?:трогай|меняй|используй))(?:[\s,.!]|$)`,
);
/** These are about the step at hand, or point at something in it. */
const ENDS_WITH_REQUEST =
  /\b(?:do not|don'?t|never)(?: \w+){1,2} (?:(?:it|them|anything)\b(?! (?:in|under|inside|outside) \S)|th(?:is|at|ese|ose)(?:(?: \w{1,3})?(?:[.,!]|$)| unless))|\b(?:yet|this time)\b|\b(?:do not|don'?t) (?:(?:\w+ or )?(?:edit|change|modify) (?:any )?(?:files|code)|make (?:any )?changes|commit|push)\W*$/i;

interface Rule {
  text: string;
  /** How long it plainly binds. Undefined when that is in doubt. */
  lasts?: 'request' | 'conversation';
}

const keyOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

function termOf(text: string, { under }: Sentence, isTyped: boolean): Rule['lasts'] {
  const words = plainWords(text);
  const isListed = under !== undefined && /\b(?:rules|constraints)\b/i.test(under);
  const binds = FOR_GOOD.test(words) || (isTyped && (isListed || BINDS.test(words)));
  if (!binds || text.length > MAX_STANDING_CHARS || /^["“]/.test(text)) return undefined;
  return ENDS_WITH_REQUEST.test(words) ? 'request' : 'conversation';
}

/** The user's sentences that are worded as rules, in the order given, without those that were lifted. */
export class InstructionList {
  private readonly byKey = new Map<string, Rule>();

  get all(): { text: string }[] {
    return [...this.byKey.values()];
  }

  /** Those that plainly still bind. The others are quoted among the user's messages. */
  get standing(): string[] {
    return [...this.byKey.values()].flatMap(({ text, lasts }) => (lasts ? text : []));
  }

  /** Takes the sentences of one message. */
  hear(sentences: Sentence[]): void {
    const isTyped = sentences.reduce((sum, { text }) => sum + text.length, 0) <= MAX_TYPED_CHARS;
    for (const sentence of sentences) {
      const lifts = liftsInstruction(sentence.text) && this.lift(sentence.text);
      const text = lifts ? sentence.text : asInstruction(sentence)?.text;
      if (text) this.add({ text, lasts: lifts ? 'conversation' : termOf(text, sentence, isTyped) });
    }
  }

  /** Takes over a standing instruction of an earlier handoff, which may lift one that was given before it. */
  carry(text: string): void {
    if (!this.byKey.delete(keyOf(text)) && liftsInstruction(text)) this.lift(text);
    this.add({ text, lasts: ENDS_WITH_REQUEST.test(plainWords(text)) ? 'request' : 'conversation' });
  }

  /** Call it when the user makes a new request. */
  endRequest(): void {
    for (const rule of this.byKey.values()) if (rule.lasts === 'request') rule.lasts = undefined;
  }

  private add(rule: Rule): void {
    const key = keyOf(rule.text);
    // The first rules set the terms and the last are current, so one from the middle makes room, a doubtful one if any.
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
      named.size > 0 ? overlap(named, terms) > 0.6 : keyOf(sentence).includes(key.split(' ').slice(-2).join(' '));
    const lifted = [...this.byKey].findLast(([key, { text }]) => isNamed(key, subjectTerms(text)));
    return lifted !== undefined && this.byKey.delete(lifted[0]);
  }
}
