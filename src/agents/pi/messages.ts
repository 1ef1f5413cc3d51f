import type { ConversationEvent, Ending, UserEvent } from '../conversation.ts';
import { type Failure, failureReason } from '../failures.ts';
import { eventsOfCall, type ToolPatterns } from '../reading/calls.ts';
import { endingAfter } from '../reading/endings.ts';
import { asDate, asObject, asObjects, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { resetInMessage } from '../reading/reset-time.ts';
import { withoutBlocks } from '../reading/tags.ts';

const TOOLS: ToolPatterns = { shell: /^(?:bash|powershell)$/, edit: /^(?:edit|write)$/ };
const EXIT_NOTE = /\n*Command exited with code (-?\d+)$/;
const SKILL_START = /^<skill name="([^"]+)" location="[^"]+">\n/;
const SKILL_END = '\n</skill>';

/** What the user typed. Pi puts the body of a skill, and of each file that was attached, into the message. */
export function requestIn({ role, content }: Json): UserEvent | undefined {
  if (role !== 'user') return undefined;
  const whole = textOf(content);
  const skill = whole.includes(SKILL_END) ? SKILL_START.exec(whole)?.[1] : undefined;
  if (skill) {
    const words = whole.slice(whole.indexOf(SKILL_END) + SKILL_END.length).trim();
    return { kind: 'user', text: `/skill:${skill} ${words}`.trim(), indirect: true };
  }
  const hasMore = whole.trim() || asObjects(content).some(({ type }) => type === 'image');
  return hasMore ? { kind: 'user', text: withoutBlocks(['file'], whole) || '[attachment]' } : undefined;
}

/** Pi keeps only the words of an error, which start with its HTTP status if it had one. */
export function failureOf(error: unknown, at: Date | undefined): Failure {
  const message = asString(error) || 'The request failed.';
  const reason = failureReason(message, Number(/^\d{3}\b/.exec(message)?.[0]) || undefined);
  // For a ChatGPT plan Pi writes "Try again in ~42 min".
  const resetsAt = reason === 'usage_limit' ? resetInMessage(message.replace('~', ''), at) : undefined;
  return { reason, message, resetsAt };
}

/** How the turn stands after a reply. One that calls tools has been cut off, unless more follows. */
export function endingOf({ stopReason, errorMessage, timestamp }: Json): Ending {
  if (stopReason !== 'error') return { endedBy: stopReason === 'stop' ? 'completed' : 'interrupted' };
  return endingAfter(failureOf(errorMessage, asDate(timestamp)));
}

export const callsIn = ({ content }: Json): Json[] => asObjects(content).filter(({ type }) => type === 'toolCall');

export function eventsOfResult(name: unknown, input: unknown, { content, isError }: Json): ConversationEvent[] {
  const [report, failed] = [textOf(content), isError === true];
  const note = failed ? EXIT_NOTE.exec(report.slice(-100)) : null;
  const exitCode = failed ? (note ? Number(note[1]) : undefined) : 0;
  const output = note ? report.slice(0, -note[0].length) : report;
  return eventsOfCall(TOOLS, { name: stringOf(name), input: asObject(input), result: { output, failed, exitCode } });
}
