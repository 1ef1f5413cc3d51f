import type { ConversationEvent } from '../../agents/index.ts';
import { findHandoffPrompt } from '../prompt.ts';

// These marks are saved in agents' stores, and in templates/native-*.md. Later releases must still know them.
const OPENING_MARK = '[with its conversation]';
export const CARRY_ON_MARK = '[mixai resume]';
/** Starts each replayed message of the user's. It also keeps an agent from taking one for a slash command. */
export const EARLIER = '[earlier] ';
/** Starts the first line of the reply to the opening. */
export const ACKNOWLEDGEMENT = 'I have read the handoff.';
export const NO_REPLY = '[No reply.]';

/**
 * Tells, in a conversation that mixai wrote, the replayed messages from what happened afterwards.
 * Each turn carries its own mark, so it still works after the user has rewound into the replay.
 */
export class ReplayMarks {
  private hasOpening = false;
  private isInReplay = false;

  /** Returns `own` for an event of this conversation, or else the replayed event, if any, without its marks. */
  classify(event: ConversationEvent): 'own' | { replays?: ConversationEvent } {
    if (event.kind === 'user') return this.classifyMessage(event);
    if (!this.isInReplay) return 'own';
    if (event.kind === 'stop' && event.endedBy === 'completed') return {};
    if (event.kind !== 'assistant') return 'own';
    const text = event.text.startsWith(ACKNOWLEDGEMENT) ? event.text.replace(/^.*\s*/, '') : event.text;
    return text && text !== NO_REPLY ? { replays: { ...event, text } } : {};
  }

  private classifyMessage(event: ConversationEvent & { kind: 'user' }): 'own' | { replays?: ConversationEvent } {
    if (this.hasOpening && event.text.startsWith(EARLIER)) {
      this.isInReplay = true;
      return { replays: { ...event, text: event.text.slice(EARLIER.length) } };
    }
    this.isInReplay = findHandoffPrompt(event.text)?.inside.trimStart().startsWith(OPENING_MARK) === true;
    this.hasOpening ||= this.isInReplay;
    return this.hasOpening && event.text.startsWith(CARRY_ON_MARK) ? {} : 'own';
  }
}
