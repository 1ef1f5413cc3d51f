import { isRule } from './instructions.ts';
import { sentencesOf } from './sentences.ts';
import { overlap, subjectTerms } from './terms.ts';
import { mayBeRule } from './weights.ts';

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** A message of only these words tells the agent to go on, and adds nothing. */
const NUDGE_WORDS = wordSet(
  `continue carry on go keep going working proceed resume pick up from where you we it left off stopped were with the work task
  please pls thanks thank thx ty a lot hi hello hey there are still now and then so ok okay k great nice cool perfect awesome good
  weiter mach danke continúa continua sigue gracias merci продолжай`,
);
/** These agree, refuse or point back, so a message needs other words to stand alone. */
const POINTING_WORDS = wordSet(
  `y yes yeah yep yup sure no nope not fine right alright lgtm looks sounds me to do does did that this these those them all both
  again try retry next step one rest ahead let lets s t can could would will i just also too is of for in works worked done fix
  implement implementation apply execute plan change changes commit push run start finish move image screenshot what left remaining status how far ja sí oui да`,
);
const UNSPACED_FILLER = /请|继续吧?|好的?|谢谢|可以|你好|是的|続けて(?:ください)?|はい|계속/g;
const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{1,2}|[\p{L}\p{N}][\p{L}\p{N}_./:-]*[\p{L}\p{N}]|[\p{L}\p{N}]/gu;

export const PICKS_OPTION =
  /^(?:(?:ok(?:ay)?|yes|yeah)[,.]? )?(?:(?:let'?s |I think |I'?d )?(?:go with|do|take|pick) |I think )?(?:both|neither|either|all of (?:them|it)|option \w+|the (?:first|second|third|last|former|latter)|#?\d{1,2}|[a-e](?=[).,:]|$))(?![\w'])/i;
export const YES_OR_NO =
  /^(?:y|yes|yeah|yep|yup|sure|ok|okay|no|nope|go ahead|do it|please do|sounds good)\b|^(?:好|是|可以|不)/i;
const MAX_TERSE_CHARS = 40;
/** How much of the end of a message can hold the question that a reply answers. */
export const QUESTION_CHARS = { options: 1100, other: 500 };

/** True for a short request to take up a handoff that the agent can find by itself. */
export function asksToResume(text: string): boolean {
  return (
    text.length <= 200 &&
    /\bHANDOFF\.md\b/i.test(text) &&
    /\b(?:continue|carry on|resume|pick up|read|take over)\b/i.test(text)
  );
}

export const picksOption = (text: string): boolean => PICKS_OPTION.test(text);

/** True when a short message answers the question that ends the message before it. */
export function answers(text: string, question: string): boolean {
  if (!/[?？]/.test(question.slice(-QUESTION_CHARS.other))) return false;
  if (PICKS_OPTION.test(text)) return true;
  if (/[?？]/.test(text)) return false;
  const terms = subjectTerms(text);
  const shared = overlap(terms, subjectTerms(question.slice(-QUESTION_CHARS.options)));
  return YES_OR_NO.test(text) ? terms.size <= 2 || shared >= 0.3 : text.length <= MAX_TERSE_CHARS && shared > 0.5;
}

/** A bare message has too few words of its own to stand alone. A nudge only tells the agent to go on. */
export function substanceOf(text: string): { isBare: boolean; isNudge: boolean } {
  const words = text.toLowerCase().replace(UNSPACED_FILLER, '').match(WORD) ?? [];
  const telling = words.filter((word) => !NUDGE_WORDS.has(word));
  const own = telling.filter((word) => !POINTING_WORDS.has(word));
  const pointsBack =
    words.length <= 6 && (own.length <= 1 ? /\b(?:it|them|that|this)\W*$/i : /\b(?:it|them)\b/i).test(text);
  const isBare =
    own.length === 0 ||
    (own.length === 1 && words.length < 3) ||
    (own.length <= 2 && pointsBack && !text.includes('[image]'));
  return { isBare, isNudge: telling.length === 0 };
}

/** True for a message that gives rules and asks for no work. */
export function isOnlyRules(text: string): boolean {
  const sentences = mayBeRule(text) ? sentencesOf(text) : [];
  return sentences.length > 0 && sentences.every(isRule);
}

export const RETRACTION =
  /^(?:(?:sorry|oops|wait|no|actually|please)\W+)*(?:(?:ignore|disregard|scratch|cancel) (?:that|the above|(?:my |the |that )?(?:last|previous) (?:message|prompt|request|one))|never ?mind(?: that)?|(?:that was (?:for |meant for )?(?:the )?)?wrong (?:window|chat|terminal|tab|session|conversation|repo))\s*(?:[.,;:!—–-]\s*|$)/i;

/** For a message that opens by taking back the one before it, what it says besides. */
export function afterRetraction(text: string): string | undefined {
  const opening = RETRACTION.exec(text)?.[0];
  return opening && (afterRetraction(text.slice(opening.length)) ?? text.slice(opening.length));
}
