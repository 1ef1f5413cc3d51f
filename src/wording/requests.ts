import { NOT_ASCII, whenNeeded } from '../util/index.ts';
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
  implement implementation apply execute plan change changes commit push run start finish move image screenshot
  what left remaining status how far whatever think best recommend your call decide really same error failing fails ja sí oui да`,
);
const UNSPACED_FILLER = /请|继续吧?|好的?|谢谢|可以|你好|是的|続けて(?:ください)?|はい|계속/g;
const anyWord = whenNeeded(
  String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{1,2}|[\p{L}\p{N}][\p{L}\p{N}_./:-]*[\p{L}\p{N}]|[\p{L}\p{N}]`,
  'gu',
);
const ASCII_WORD = /[a-z\d](?:[\w./:-]*[a-z\d])?/g;

export const PICKS_OPTION =
  /^(?:(?:ok(?:ay)?|yes|yeah)[,.]? )?(?:(?:let'?s |I think |I'?d )?(?:go with|do|take|pick) |I think )?(?:both|neither|either|all of (?:them|it)|option \w+|the (?:first|second|third|last|former|latter)|#?\d{1,2}(?=\W*$|[).,:]| (?:and|please|is|sounds|then)\b)|[a-e](?=[).,:]|$))(?![\w'])/i;
export const YES_OR_NO =
  /^(?:y|yes|yeah|yep|yup|sure|ok|okay|no|nope|go ahead|do it|please do|sounds good)\b|^(?:好|是|可以|不)/i;
export const ASKS = /[?？]|\b(?:let me know (?:which|what|whether|how)|tell me which|your call|up to you)\b/i;
/** People say why they are back before they say "continue". */
export const LIMIT_OVER =
  /\b(?:(?:hit|reached|ran into) (?:my|the|an?|your) [\w -]{0,20}limit|(?:\w+ )?limit (?:has |is )?reset)\b/i;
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
  const asked = question.slice(-QUESTION_CHARS.other);
  if (!ASKS.test(asked)) return false;
  if (PICKS_OPTION.test(text)) return true;
  if (/[?？]/.test(text)) return false;
  const terms = subjectTerms(text);
  const shared = overlap(terms, subjectTerms(question.slice(-QUESTION_CHARS.options)));
  if (YES_OR_NO.test(text)) return shared >= 0.3 || (terms.size <= 2 && !/\b(?:now|next)\b/i.test(text));
  const namesOption = / or /.test(asked) && overlap(subjectTerms(text.split(' ')[0] ?? ''), subjectTerms(asked)) === 1;
  return text.length <= MAX_TERSE_CHARS
    ? namesOption || shared > 0.5
    : namesOption && /^\S+(?: please)?[,.]/.test(text);
}

/** A bare message has too few words of its own to stand alone. A nudge only tells the agent to go on. */
export function substanceOf(text: string): { isBare: boolean; isNudge: boolean } {
  const rest = text.toLowerCase().replace(LIMIT_OVER, '').replace(UNSPACED_FILLER, '');
  const words = rest.match(NOT_ASCII.test(rest) ? anyWord() : ASCII_WORD) ?? [];
  const informative = words.filter((word) => !NUDGE_WORDS.has(word));
  const own = informative.filter((word) => !POINTING_WORDS.has(word));
  const pointsBack =
    words.length <= 6 && (own.length <= 1 ? /\b(?:it|them|that|this)\W*$/i : /\b(?:it|them)\b/i).test(text);
  const isBare =
    own.length === 0 ||
    (own.length === 1 && words.length < 3) ||
    (own.length <= 2 && pointsBack && !text.includes('[image]'));
  return { isBare, isNudge: informative.length === 0 };
}

const WHAT_WAS_DONE = String.raw`(?: (?:it|this|that|them|all|every\w+|the|your|these|those|recent|changes?|work|now|too|again|please|up|to \S+))*`;
const WRAP_UP = new RegExp(
  String.raw`^(?:(?:git )?(?:commit|push|merge|ship)|(?:open|create|make|raise) (?:an? |the )?(?:draft )?(?:commit|PR|MR|(?:pull|merge) request)|update (?:the )?changelog(?:\.md)?|(?:re-?)?run (?:all )?(?:the )?(?:tests?|lint(?:er)?|build))${WHAT_WAS_DONE}$`,
  'i',
);
const BETWEEN_STEPS = /[,;!?\n&]|\.(?!\w)|\b(?:and|then|also|now|please|can you|could you|looks good)\b/i;
const MAX_WRAP_UP_CHARS = 120;

/** True for a request such as "commit, and open a PR", which closes a piece of work without saying which. */
export function onlyWrapsUp(text: string): boolean {
  if (text.length > MAX_WRAP_UP_CHARS) return false;
  const steps = text.split(BETWEEN_STEPS).map((step) => step.trim());
  // A lone word, such as "thanks" or a mistyped "push", names no work either.
  return steps.some((step) => WRAP_UP.test(step)) && steps.every((step) => WRAP_UP.test(step) || /^\w*$/.test(step));
}

export const ASKS_FOR_WORK =
  /^(?:(?:now|please|ok|and|also),? )*(?:add|fix|make(?! sure)|write|build|create|implement|update|refactor|remove|rename|move|find|look|can you)\b/i;

/** True for a message that gives rules and asks for no work. */
export function isOnlyRules(text: string): boolean {
  const sentences = mayBeRule(text) ? sentencesOf(text) : [];
  return sentences.length > 0 && sentences.every((sentence) => isRule(sentence) && !ASKS_FOR_WORK.test(sentence.text));
}

const opening = (phrases: string): RegExp =>
  new RegExp(
    String.raw`^(?:(?:sorry|oops|wait|no|actually|please)\W+)*(?:${phrases})(?: please)?\s*(?:[.,;:!—–-]\s*|$)`,
    'i',
  );
const DISMISS = '(?:ignore|disregard|scratch|cancel|forget)';
/** These phrases name the message that they take back. */
export const RETRACTION = opening(
  `${DISMISS} (?:(?:my |the |that )?(?:last|previous) (?:message|prompt|request)|what I just (?:said|wrote|asked))|(?:(?:that|this) (?:was|is) )?(?:(?:(?:meant )?for )?(?:the )?wrong|(?:meant )?for (?:another|a different|the other)) (?:window|chat|terminal|tab|session|conversation|repo|project|agent)`,
);
/** These may as well dismiss something that the agent has just brought up. */
export const DISMISSAL = opening(`${DISMISS} (?:that|the above)|never ?mind(?: that)?|nvm`);
/** A reply of at most this length only acknowledges, so it holds nothing else to dismiss. */
const MAX_ACKNOWLEDGEMENT_CHARS = 120;

/** For a message that opens by taking back the one before it, what it says besides. `reply` is the agent's to that one. */
export function afterRetraction(text: string, reply: () => string): string | undefined {
  const dismissal = DISMISSAL.exec(text)?.[0];
  const isAboutMessage =
    dismissal && (dismissal === text || (reply().length <= MAX_ACKNOWLEDGEMENT_CHARS && !reply().includes('?')));
  const taken = RETRACTION.exec(text)?.[0] ?? (isAboutMessage ? dismissal : undefined);
  if (taken === undefined) return undefined;
  const rest = text.slice(taken.length);
  return afterRetraction(rest, () => '') ?? rest;
}
