import { answers, asksToResume, isOnlyRules, picksOption, QUESTION_CHARS, substanceOf } from '../../wording/index.ts';
import { type Message, USER } from '../state.ts';
import { passagesOf } from './passages.ts';

const MAX_REPLY_CHARS = 240;
const MAX_ASIDE_CHARS = 80;
const MAX_READ_CHARS = 20_000;

/** The last sentences of a message that fit, without its code. */
function closingOf(text: string, maxChars: number): string {
  let closing = '';
  for (const passage of passagesOf(text.slice(-MAX_READ_CHARS)).reverse()) {
    if (passage.isCode) continue;
    if (closing && closing.length + passage.text.length > maxChars) break;
    closing = passage.gap + passage.text + closing;
  }
  return closing.trim() || text.slice(-maxChars);
}

/**
 * Tells a request from what cannot stand without one. A wrong guess loses nothing: a reply is quoted under the request
 * before it, and that request is listed under a later one.
 */
export function roleOf(typed: string, previous?: Message, isMidTurn = false): Pick<Message, 'role' | 'question'> {
  const text = typed.trim();
  if (text.length > MAX_REPLY_CHARS) return { role: 'request' };
  if (asksToResume(text)) return { role: 'nudge' };
  const { isBare, isNudge } = substanceOf(text);
  const said = previous?.speaker === USER || previous?.form || isMidTurn ? undefined : previous;
  if (said && (answers(text, said.text) || (isBare && !isNudge))) {
    const closing = closingOf(said.text, picksOption(text) ? QUESTION_CHARS.options : QUESTION_CHARS.other);
    return { role: 'reply', question: { speaker: said.speaker, text: closing } };
  }
  if (isNudge) return { role: 'nudge' };
  const isAside = isMidTurn && (text.length <= MAX_ASIDE_CHARS || /[?？]$/.test(text));
  return { role: isBare || isAside || isOnlyRules(text) ? 'reply' : 'request' };
}

/** The user's latest substantial message, or else their first message of any kind. */
export function currentRequest(messages: Message[]): Message | undefined {
  return (
    messages.findLast(({ role }) => role === 'request') ??
    messages.find(({ role }) => role === 'reply') ??
    messages.find(({ role }) => role === 'nudge')
  );
}

const GOES_ON =
  /\b(?:tests?|fail\w*|errors?|still|again|continue|go (?:on|ahead)|keep going|lint\w*|build|pass\w*|also|instead|cause[sd]?|culprit|probably|maybe|perhaps|try|debug)\b/i;
const ASKS_FOR_NEW_WORK =
  /(?:^|[.,!?] |\b(?:now|next|please|let's|you|to) )(?:add|create|write|build|implement|make|rename|refactor|document|set up)\b/im;
const MOVES_ON =
  /\b(?:(?:new|next|different|separate|unrelated) (?:task|topic|thing)|something else|mov(?:e|ing) on)\b/i;

/** How far a message of the user's leads away from the work that the last tests were run for. */
export function turnTakenBy(message: string, followsFailure: boolean): 'same request' | 'new request' | 'new task' {
  const opening = message.slice(0, 400);
  if (MOVES_ON.test(opening)) return 'new task';
  // What the user says to a report of a failure is about that failure, unless it plainly asks for other work.
  const isAboutFailure = followsFailure && !ASKS_FOR_NEW_WORK.test(opening);
  return isAboutFailure || GOES_ON.test(opening) || opening.length < 20 ? 'same request' : 'new request';
}
