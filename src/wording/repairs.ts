import { defineRules } from './rules.ts';
import { SENTENCE_END } from './sentences.ts';
import { FORBIDDEN, words } from './stance.ts';

const REACH = 200;
const PROHIBITION = `${words(`(?:do|does|must|should|may|can)(?: ?not|n?['’]t) | never | avoid | off[- ]limits | stop using | (?:stay|keep) (?:away|out) | nothing(?! but)`)}(?! forget)|${FORBIDDEN}|❌`;

/** Such a sentence is about the name itself, or another time or place, so it may be false of the new name. */
export const ABOUT_THE_NAME = defineRules({
  prohibition: String.raw`${PROHIBITION}|^\W*no\b`,
  // mixai cannot tell what a negation applies to in these languages, so any negation counts.
  foreignNegation: String.raw`${words('nicht | keine?[nmrs]? | niemals | pas | jamais | nunca | não | niet | evit[ae]r?')}|^\W*non |(?:^|\s)(?:не|нельзя|никогда)\s|ない|ません|[不勿禁]|避免|마세요|않|금지`,
  transition: words(
    String.raw`legacy | deprecated | obsolete | old | (?:migrat|mov)(?:e|ing) (?:\w+ ){0,2}(?:from|off|away|out) | renam\w+ | phas\w+ out | (?:its|the) name`,
  ),
  verdict: words('dead code | (?:is|are) (?:dead|unused|frozen|broken)'),
  earlier: String.raw`\b(?:before|until|up to|prior to|as of) (?:v(?:ersion )?\d|\d+\.\d|commit|release)|\b(?:lived|20\d\d-\d\d-\d\d)\b`,
  elsewhere: String.raw`\b(?:on|in|at) (?:the )?(?:[\w\x60./-]+ (?:branch|tag|fork)|(?:branch|tag) \x60)|\bupstream\b`,
});

export const REFERS_BACK = defineRules({
  prohibition: String.raw`(?:${PROHIBITION})(?: \w+){1,2} (?:it|them|this|these|that|there|here)\b(?! (?!(?:file|folder|module|function|script)s?\b|in|for|any|direct)\w)`,
});

const sentencesOf = (text: string): string[] => text.replace(/\s+/g, ' ').split(SENTENCE_END);

/** True when a new name at this place may reverse or falsify the sentence. `sequel` is what comes after the paragraph. */
export function mayChangeMeaning(paragraph: string, start: number, sequel = ''): boolean {
  const prose = paragraph.replace(/`[^`\n]*`|\]\([^()]*\)/g, (span) => '`'.repeat(span.length));
  const before = sentencesOf(`${prose.slice(Math.max(0, start - REACH), start)}\``).at(-1);
  const [after, next = sequel] = sentencesOf(prose.slice(start, start + 2 * REACH));
  return ABOUT_THE_NAME.test(`${before}${after}`) || REFERS_BACK.test(next);
}
