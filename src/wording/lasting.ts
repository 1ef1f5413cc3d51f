import { findDecisions } from './decisions.ts';
import { durableDecision, durableInstruction, type LastingStatement, statement } from './durable.ts';
import { findFindings, type Speaker } from './findings.ts';
import { asInstruction } from './instructions.ts';
import { sentencesOf } from './sentences.ts';

/** The number is limited because each statement is compared with every other. */
const MAX_STATEMENTS = 1000;
/** A longer message of the user's is a plan, a log or a review, whose findings are not theirs. */
const MAX_TYPED_CHARS = 2000;

/** What a message says that will still matter when its conversation is forgotten. Each sentence counts once. */
export function findLasting(message: string, speaker: Speaker): LastingStatement[] {
  const rules = speaker === 'user' ? sentencesOf(message).flatMap((sentence) => asInstruction(sentence) ?? []) : [];
  const isPasted = speaker === 'user' && message.length > MAX_TYPED_CHARS;
  const found = [
    ...findDecisions(message).map((decision) => durableDecision(decision, speaker)),
    ...rules.map(({ text }) => durableInstruction(text)),
    ...(isPasted ? [] : findFindings(message, speaker)).map(({ type, text }) => statement(type, text)),
  ]
    .filter((one) => one !== undefined)
    .slice(0, MAX_STATEMENTS);
  const overlap = (a: LastingStatement, b: LastingStatement): boolean =>
    a.text.includes(b.text) || b.text.includes(a.text);
  return found.filter((one, index) => !found.slice(0, index).some((earlier) => overlap(earlier, one)));
}
