import { statSync } from 'node:fs';
import { type Conversation, type ConversationEvent, requireAgent } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { MEBIBYTE, withoutWarnings } from '../util/index.ts';
import { asksToResume, subjectTerms, substanceOf } from '../wording/index.ts';

const MAX_SMALL_TALK_CHARS = 100;
/** A log of this size holds more than small talk, so it is not read just to check. */
const MAX_READ_BYTES = 8 * MEBIBYTE;
/** An agent may look around a little even when it is only greeted. */
const MAX_IDLE_CALLS = 2;
const MAX_EVENTS = 100;
const MAX_QUICK_ANSWER_CHARS = 400;
const ASKS_FOR_WORDS =
  /^(?:(?:hi|hey|hello|ok|so|quick question)\W+)*(?:(?:what|how)(?! about| if)|who|which|when|where|why(?! not| don)|is|are|does|do you|say|tell me|reply|respond)\b/i;

/** `question` is short and has a subject. Whether it is work depends on what the agent did about it. */
function kindOf(typed: string): 'request' | 'question' | 'small talk' {
  const text = typed.trim();
  if (text.length > MAX_SMALL_TALK_CHARS || asksToResume(text)) return 'request';
  if (substanceOf(text).isBare) return 'small talk';
  if (!ASKS_FOR_WORDS.test(text) || /[.?!] +\S/.test(text.replace(ASKS_FOR_WORDS, ''))) return 'request';
  return subjectTerms(text).size >= 2 ? 'question' : 'small talk';
}

function showsWork(events: ConversationEvent[]): boolean {
  let [calls, answerChars, hasQuestion, isUnanswered] = [0, 0, false, false];
  for (const event of events) {
    if (event.kind === 'edit' || event.kind === 'todos' || event.kind === 'summary') return true;
    if (event.kind === 'command' || event.kind === 'tool') calls++;
    if (event.kind === 'assistant') [answerChars, isUnanswered] = [answerChars + event.text.length, false];
    if (event.kind !== 'user') continue;
    const kind = event.form || event.indirect ? 'request' : kindOf(event.text);
    if (kind === 'request') return true;
    if (kind === 'question') hasQuestion = isUnanswered = true;
  }
  return hasQuestion ? calls > 0 || isUnanswered || answerChars > MAX_QUICK_ANSWER_CHARS : calls > MAX_IDLE_CALLS;
}

/** False for a conversation of only greetings, a "continue" that led nowhere, or questions that were answered offhand. */
export async function hasRealWork({ host }: Project, conversation: Conversation): Promise<boolean> {
  if (conversation.title.length > MAX_SMALL_TALK_CHARS) return true;
  const events: ConversationEvent[] = [];
  try {
    const { path, agent } = conversation;
    if (path.endsWith('.jsonl') && statSync(path).size > MAX_READ_BYTES) return true;
    const transcripts = await requireAgent(agent).transcripts?.();
    await transcripts?.read(withoutWarnings(host), conversation, (event) => {
      if (events.length < MAX_EVENTS) events.push(event);
    });
  } catch {
    // The trouble is reported when the conversation is read for the handoff.
    return true;
  }
  return events.length >= MAX_EVENTS || showsWork(events);
}
