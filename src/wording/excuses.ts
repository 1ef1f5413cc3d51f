import { NOT } from './negation.ts';
import { defineRules } from './rules.ts';
import { plainWords, sentencesOf } from './sentences.ts';

const MAX_SENTENCE_CHARS = 400;
export const MAY_EXCUSE =
  /pre-?existing|related|already|before|without|known|flak|ignore|leav|skip|worry|scope|on main|on master|not (?:caused|ours|mine|from|fix)|n't (?:caused|fix)|forget|mind|drop|environment|separate/i;
export const ABOUT_CHECKS = /fail|\berrors?\b|\btest|\bspecs?\b|\blint|\bbuild\b|\bsuite\b|\bred\b|flak/i;
export const EXCUSE = defineRules({
  unrelated: String.raw`\bpre-?existing\b|\b(?:unrelated|not related) to\b|\b(?:is|are|'s|seems?|looks?) unrelated\b|\bunrelated (?:\w+ )?(?:fail|error)`,
  alreadyFailing: String.raw`\balready (?:fail|broken|red)|\b(?:fail\w*|broken|errors?)\b(?!.*\bpass).{0,40}\b(?:(?:before|without) (?:my|our|th\w+|any) (?:\w+ )?(?:change|fix|edit|patch|work)|on (?:main|master)\b)`,
  notOurs: String.raw`(?:\bnot|n't) (?:caused by|from|due to) (?:my|our|th\w+) (?:change|fix)|\bnot (?:ours|mine)\b|\bknown (?:to (?:fail|be)|fail|flak|issue|broken)|\b(?:is|are|'s) (?:just )?flaky\b|\bout of scope\b`,
  environment: String.raw`\bfail.{0,60}\b(?:environment(?:al)?[- ](?:issue|problem|dependent|specific)|due to (?:\w+ ){0,2}environment)`,
  leaveIt: String.raw`(?:^|[,;:] |\b(?:please|just|can|I'll|I will|I'm|let's|so|and) )(?:(?:ignor(?:e|ing)|skip(?:ping)?|forget(?: about)?|never mind|drop) (?:it|them|that|those|th(?:e|is|ese) (?:\S+ ){0,3}(?:fail|tests?\b|errors?\b|lint|suite))|leav(?:e|ing) (?:\S+ ){1,5}(?:failing|red)\b|leav(?:e|ing) (?:it|them|that|those|(?:\S+ ){0,3}(?:tests?|fail\w+|errors?)) (?:alone|as is|for (?:now|later)))`,
  doNotFix: String.raw`\b(?:don't|do not|won't|will not|no need to) (?:worry about|bother with|fix)\b`,
});
/** A question, a plan to find out, a denial, or a sentence that owns a part of the failure. */
export const UNSETTLED = defineRules({
  doubt: String.raw`\?$|\b(?:if|whether|unless|maybe|might|may|could)\b|^(?:now )?let me\b|\b(?:one|two|some|most|\d+) of\b|\binstead\b|[,;] fix\b`,
  denial: String.raw`(?:${NOT}|\bnot just) (?:longer |a |an |be )?(?:pre-?existing|unrelated|flaky|already|ignore|skip|leave|fail)`,
  partlyOurs: String.raw`\b(?:but|and|while)\b.*\b(?:mine|(?:is|are) (?:new|caused|from|related)|I broke|(?:need|have|going) to fix|I'll fix)\b|\b(?:I fixed|now pass)`,
});
export const DEMAND =
  /(?:^|[.,!?] |\b(?:please|now|and|also|but|you|let's) )(?:(?:fix|mend|repair)\b.*(?:fail|\btests?\b|\btoo\b|anyway)|(?:make|get)\b.*\b(?:pass|green))/im;

/** The first sentence that says that a failure was there before, or is to be left. */
export function findExcuse(message: string): string | undefined {
  if (!MAY_EXCUSE.test(message) || !ABOUT_CHECKS.test(message)) return undefined;
  return sentencesOf(message).find(({ text }) => {
    if (text.length > MAX_SENTENCE_CHARS || !ABOUT_CHECKS.test(text)) return false;
    const words = plainWords(text);
    return EXCUSE.test(words) && !UNSETTLED.test(words) && !demandsFix(words);
  })?.text;
}

export const demandsFix = (message: string): boolean => DEMAND.test(message.slice(0, 400));
