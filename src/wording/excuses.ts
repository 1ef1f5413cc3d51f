import { NOT } from './negation.ts';
import { defineRules } from './rules.ts';
import { plainWords, sentencesOf } from './sentences.ts';

const MAX_SENTENCE_CHARS = 400;
const MAX_REPLY_CHARS = 200;
export const POINTS_BACK = /\b(?:it|that|them|those|they)\b|(?:\bnot|n't) your\b/i;
export const MAY_EXCUSE =
  /pre-?existing|related|already|before|without|known|flak|ignore|leav|skip|worry|scope|on main|on master|not (?:caused|ours|mine|from|fix)|n't (?:caused|fix)|forget|mind|drop|environment|separate|broken|failing|been red|your (?:problem|concern|job|fault)|fixing|handling|working on|fixed (?:on|in)/i;
export const ABOUT_CHECKS = /fail|\berrors?\b|\btest|\bspecs?\b|\blint|\bbuild\b|\bsuite\b|\bred\b|flak/i;
export const REPORTS_FAILURE = /(?<!\b(?:0|no) )\bfail|\bbroken\b|\bred\b|(?:\bnot|n't) (?:pass|compile|build)/i;
export const EXCUSE = defineRules({
  unrelated: String.raw`\bpre-?existing\b|\b(?:unrelated|not related) to\b|\b(?:is|are|'s|seems?|looks?) unrelated\b|\bunrelated (?:\w+ )?(?:fail|error)`,
  alreadyFailing: String.raw`\balready (?:fail|broken|red)|\b(?:fail\w*|broken|errors?)\b(?!.*\bpass).{0,40}\b(?:(?:before|without) (?:my|our|th\w+|any) (?:\w+ )?(?:change|fix|edit|patch|work)|on (?:main|master)\b)`,
  oldFailure: String.raw`\b(?:fail\w*|broken|red)\b(?!.*\bpass).{0,30}\b(?:before (?:I|we|you) (?:started|began|touched|changed)|(?:for|since) (?:\w+ ){0,2}(?:days|weeks?|months?|years?|ages|while|forever)\b)|\balways been (?:failing|broken|red)\b`,
  someoneElse: String.raw`(?:\bnot|n't) your (?:problem|concern|job|fault)\b|\b(?:is|are|'s|will be) (?:already )?(?:fixing|handling|working on|(?:being )?fixed|handled)\b.{0,30}\b(?:(?:an)?other|separate|different|his|her|their) (?:branch|PR|pull request|ticket)|^(?:just |please )?leave (?:it|that|them|those)(?: one)?(?: be)?(?:[,;.!]| [—–-]|$)`,
  notOurs: String.raw`(?:\bnot|n't) (?:caused by|from|due to) (?:my|our|th\w+) (?:change|fix)|\bnot (?:ours|mine)\b|\bknown (?:to (?:fail|be)|fail|flak|issue|broken)|\b(?:is|are|'s) (?:just )?flaky\b|\bout of scope\b`,
  environment: String.raw`\bfail.{0,60}\b(?:environment(?:al)?[- ](?:issue|problem|dependent|specific)|due to (?:\w+ ){0,2}environment)`,
  leaveIt: String.raw`(?:^|[,;:] |\b(?:please|just|can|I'll|I will|I'm|let's|so|and) )(?:(?:ignor(?:e|ing)|skip(?:ping)?|forget(?: about)?|never mind|drop) (?:it|them|that|those|th(?:e|is|ese) (?:\S+ ){0,3}(?:fail|tests?\b|errors?\b|lint|suite))|leav(?:e|ing) (?:\S+ ){1,5}(?:failing|red)\b|leav(?:e|ing) (?:it|them|that|those|(?:\S+ ){0,3}(?:tests?|fail\w+|errors?)) (?:alone|as is|for (?:now|later)))`,
  doNotFix: String.raw`\b(?:don't|do not|won't|will not|no need to) (?:worry about|bother with|fix)\b`,
});
/** A question, a plan to find out, a denial, or a sentence that admits a part of the failure. */
export const UNSETTLED = defineRules({
  doubt: String.raw`\?$|\b(?:if|whether|unless|maybe|might|may|could)\b|^(?:now )?let me\b|\b(?:one|two|some|most|\d+) of\b|\binstead\b|[,;] fix\b`,
  denial: String.raw`(?:${NOT}|\bnot just) (?:longer |a |an |be )?(?:pre-?existing|unrelated|flaky|already|ignore|skip|leave|fail)`,
  ownCause: String.raw`\bfail\w* because\b.*\b(?:after|since) (?:my|our) (?:\w+ )?(?:change|edit|refactor|fix|patch)`,
  partlyOurs: String.raw`\b(?:but|and|while)\b.*\b(?:mine|(?:is|are) (?:new|caused|from|related)|I broke|(?:need|have|going) to fix|I'll fix)\b|\b(?:I fixed|now pass)`,
});
export const FIX_IT =
  /(?:^|[.,;!?] |\b(?:please|so|but|and|you) )(?:fix|mend|repair) (?:it|that|them|those)\b(?! (?:later|in|on)\b)/i;
export const DEMAND =
  /(?:^|[.,!?] |\b(?:please|now|and|also|but|you|let's) )(?:(?:fix|mend|repair)\b.*(?:fail|\btests?\b|\btoo\b|anyway)|(?:make|get)\b.*\b(?:pass|green))/im;

/**
 * The first sentence that says that a failure was there before, or is to be left.
 * A short reply to the news of a failure need not name it.
 */
export function findExcuse(message: string, followsFailure = false): string | undefined {
  const isOfChecks = (text: string): boolean =>
    ABOUT_CHECKS.test(text) || (followsFailure && message.length <= MAX_REPLY_CHARS && POINTS_BACK.test(text));
  if (!isOfChecks(message) || !MAY_EXCUSE.test(message)) return undefined;
  return sentencesOf(message).find(({ text }) => {
    if (text.length > MAX_SENTENCE_CHARS || !isOfChecks(text)) return false;
    const words = plainWords(text);
    // In "it has been broken for weeks, fix it", the age of a failure is the reason to mend it.
    return EXCUSE.test(words) && !UNSETTLED.test(words) && !demandsFix(words) && !FIX_IT.test(message);
  })?.text;
}

export const reportsFailure = (message: string): boolean => REPORTS_FAILURE.test(message);

export const demandsFix = (message: string): boolean => DEMAND.test(message.slice(0, 400));
