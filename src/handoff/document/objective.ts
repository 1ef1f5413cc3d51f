import { inlineText, quoteBlock, unquoteBlock } from '../../markdown/index.ts';
import { listItems } from '../../memory/index.ts';
import { clip } from '../../util/index.ts';
import { currentRequest, roleOf } from '../extract/requests.ts';
import { type Message, USER } from '../state.ts';
import { type Part, single } from './budget.ts';

const EARLIER_INTRO = 'Earlier requests, oldest first:';
/** Stored handoffs of format 1 list what the user asked after the objective under this line. */
const LATER_INTRO = 'Since then, the user has asked:';
const LABELS = { goal: 'Goal: ', plan: 'Accepted plan: ' };
/** These lines stand under a request that the user did not type. */
const ORIGINS = { goal: 'The user set this as the goal.', plan: 'The user accepted this plan.' };
const REPLY_LABEL = /\n\n\*\*(?:([^*\n]+) then said|The user (?:answered|added)):\*\* /g;
const PLANNED_FOR = '**The user had asked:** ';
const CUT_NOTE = '[The middle of this request is left out. **Read it whole in TRANSCRIPT.md.**]';
const MAX_REPLIES = 4;
const MAX_EARLIER = 5;
const EARLIER_CHARS = 180;

/** The section, and the messages that it shows whole. */
export interface Objective {
  parts: Part[];
  shown: Set<Message>;
}

/** The start and end of a long text: people put their question before a pasted log, or after it. */
export function clipBetween(text: string, maxChars: number, gap = ' […] '): string {
  if (text.length <= maxChars) return text;
  const tailChars = Math.floor(maxChars * 0.45);
  const tail = text.slice(-tailChars).replace(/^\S*\s+|^[\udc00-\udfff]/, '');
  return `${clip(text, maxChars - tailChars - gap.length).replace(/…$/, '')}${gap}${tail}`;
}

function replyLines({ text, question }: Message): string[] {
  if (!question) return [`**The user added:** ${text.trim()}`];
  return [`**${question.speaker} then said:** ${question.text.trim()}`, `**The user answered:** ${text.trim()}`];
}

function earlierLine({ text, form }: Message): string {
  const label = form === 'goal' || form === 'plan' ? LABELS[form] : '';
  const whole = text.trim();
  const [heading = ''] = whole.replace(/^#+ (?:Plan: )?/, '').split('\n');
  const maxChars = form === 'goal' ? 4 * EARLIER_CHARS : EARLIER_CHARS;
  return `- ${label}${inlineText(form === 'plan' ? clip(heading, maxChars) : clipBetween(whole, maxChars))}`;
}

/** The requests that say most about the work: the goal, the one before this, the first, and the latest that led to edits. */
function mainRequests(requests: Message[]): Message[] {
  const newestFirst = requests.toReversed();
  const byWorth = new Set([
    newestFirst.find(({ form }) => form === 'goal'),
    newestFirst[0],
    requests[0],
    ...newestFirst.filter(({ hasEdits, form }) => hasEdits || form),
    ...newestFirst,
  ]);
  return [...byWorth].filter((request) => request !== undefined).slice(0, MAX_EARLIER);
}

/** The request in hand with the replies that followed it, as one quotation of at most about `maxChars`, then earlier requests. */
export function draftObjective(messages: Message[], maxChars: number): Objective {
  const request = currentRequest(messages);
  if (!request) return { parts: [], shown: new Set() };
  const position = messages.indexOf(request);
  const whole = request.text.trim();
  // What is cut from a request competes for room with the rest of the conversation.
  const shown = new Set(whole.length > maxChars ? [] : [request]);
  const blocks: string[] = [];
  let room = Math.max(maxChars - request.text.length, maxChars / 4);
  const replies = messages.slice(position + 1).filter(({ role }) => role === 'reply');
  for (const reply of replies.slice(-MAX_REPLIES).reverse()) {
    const lines = replyLines(reply);
    room -= lines.join('').length;
    if (room < 0) break;
    blocks.unshift(...lines);
    shown.add(reply);
  }
  const opening = whole.length > maxChars ? clipBetween(whole, maxChars * 0.45, `\n\n${CUT_NOTE}\n\n`) : whole;
  const earlier = messages.slice(0, position).filter(({ role, text }) => role === 'request' && text.trim() !== whole);
  // The agent wrote the plan, so the user's own words for it belong beside it.
  const planned = request.form === 'plan' && !earlier.at(-1)?.form ? earlier.pop() : undefined;
  if (planned) blocks.unshift(`${PLANNED_FOR}${clipBetween(planned.text.trim(), 3 * EARLIER_CHARS)}`);
  const main = mainRequests(earlier);
  for (const one of main) if (one.text.length <= EARLIER_CHARS) shown.add(one);
  const items = earlier.flatMap((one) =>
    main.includes(one) ? { text: earlierLine(one), priority: 0.7 + 0.1 * main.indexOf(one) } : [],
  );
  const origin = {
    ...ORIGINS,
    summary: `This is ${request.speaker}'s summary of the conversation before its compaction.`,
    failure: undefined,
  };
  return {
    parts: [
      single(quoteBlock([opening, ...blocks].join('\n\n'))),
      single(request.form && origin[request.form]),
      { intro: EARLIER_INTRO, items },
    ],
    shown,
  };
}

function listUnder(section: string, intro: string): string[] {
  return listItems(section.split(`\n${intro}\n\n`)[1]?.split('\n\n')[0] ?? '');
}

/** Reads the section back: the earlier requests, the request in hand, and the replies to it. */
export function parseObjective(section: string): { earlier: Message[]; request: Message; replies: Message[] } {
  // Someone may have rewritten the objective as plain text.
  const quoted = unquoteBlock(section) ?? section.split(new RegExp(`${EARLIER_INTRO}|${LATER_INTRO}`))[0] ?? '';
  const [opening = '', ...rest] = quoted.split(REPLY_LABEL);
  const [text = '', ...planned] = opening.split(`\n\n${PLANNED_FOR}`);
  const reply = (text: string, question?: Message): Message => ({ speaker: USER, text, role: 'reply', question });
  const replies = listUnder(section, LATER_INTRO).map((item) => ({ ...reply(item), ...roleOf(item) }));
  let question: Message | undefined;
  for (let index = 0; index < rest.length; index += 2) {
    const [speaker, words = ''] = [rest[index], rest[index + 1]];
    if (!speaker) replies.push(reply(words, question));
    question = speaker ? { speaker, text: words } : undefined;
  }
  const earlier = [...listUnder(section, EARLIER_INTRO), ...planned].map((item): Message => {
    const form = (['goal', 'plan'] as const).find((key) => item.startsWith(LABELS[key]));
    return { speaker: USER, text: item.slice(form ? LABELS[form].length : 0), role: 'request', form };
  });
  const form = (['goal', 'plan'] as const).find((key) => section.split('\n').includes(ORIGINS[key]));
  return { earlier, request: { speaker: USER, text: text.trim(), role: 'request', form }, replies };
}
