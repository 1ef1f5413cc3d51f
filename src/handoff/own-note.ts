import type { ConversationEvent } from '../agents/index.ts';
import type { WorkState } from './state.ts';

/** The words with which the relay asks an agent to begin its note, in bold or as a heading too. */
const OPENING = /^[#*_ ]*Handoff note[*_]*(?::[*_]*|$)/im;
/** After this many more messages from the user, the note is taken to be about other work. */
const MAX_LATER_MESSAGES = 3;

/** Finds the note that an agent wrote near its limit. */
export class OwnNote {
  note: WorkState['ownNote'];
  private laterMessages = 0;

  /** Returns the event without the note, so that the handoff quotes that in one place only. */
  take(event: ConversationEvent): ConversationEvent {
    const opening = event.kind === 'assistant' ? OPENING.exec(event.text) : null;
    const text = opening?.input.slice(opening.index + opening[0].length).trim();
    if (opening && text) {
      [this.note, this.laterMessages] = [{ text, stepsSince: 0 }, 0];
      return { kind: 'assistant', at: event.at, text: opening.input.slice(0, opening.index) };
    }
    if (event.kind === 'user' && ++this.laterMessages > MAX_LATER_MESSAGES) this.forget();
    if (this.note && ['user', 'command', 'edit', 'tool'].includes(event.kind)) this.note.stepsSince++;
    return event;
  }

  forget(): void {
    this.note = undefined;
  }
}
