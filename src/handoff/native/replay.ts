import type { ConversationEvent, NativeMessage } from '../../agents/index.ts';
import { CHARS_PER_TOKEN } from '../../ledger/index.ts';
import { redact } from '../../secrets/index.ts';
import { plural, stripControls, sum } from '../../util/index.ts';
import { clipMiddle, transcriptEntry } from '../transcript.ts';
import { ACKNOWLEDGEMENT, EARLIER, NO_REPLY } from './marks.ts';

/** Of the budget, the share for folded turns, and the most for one message. */
const SHARE = { folded: 1 / 4, message: 1 / 4 };
const FOLDED_MESSAGE_CHARS = 600;
/** The characters reserved for marks, separators and the note on what was left out. */
const OVERHEAD_CHARS = { turn: 50, step: 2 };

interface Step {
  text: string;
}

/** A message of the user's, and what the agent said and did in answer. */
interface Turn {
  /** Undefined for work that began with a handoff. */
  request?: string;
  steps: Step[];
  /** The step that is kept when the others are dropped. */
  lastReply?: Step;
  stepsLeftOut: number;
}

export interface ReplaySize {
  /** The user's messages that are given, folded ones included. */
  turns: number;
  /** The number of those turns that were cut down to the request and the last reply. */
  folded: number;
  /** The number of oldest turns that did not fit. */
  leftOut: number;
}

/** The text within `maxChars`. It is redacted before it is cut, as half a secret would not be recognised. */
function shorten(text: string, maxChars: number): string {
  return (text.length > maxChars ? clipMiddle(redact(text), maxChars) : text).trim();
}

const charsOfStep = ({ text }: Step): number => text.length + OVERHEAD_CHARS.step;

const charsOf = ({ request = '', steps }: Turn): number =>
  request.length + OVERHEAD_CHARS.turn + sum(steps.map(charsOfStep));

/** The end of a conversation as plain text. It is folded as it streams in, so it never outgrows its budget. */
export class Replay {
  private readonly maxChars: number;
  private readonly folded: Turn[] = [];
  private readonly recent: Turn[] = [];
  private foldedChars = 0;
  private recentChars = 0;
  private turnsLeftOut = 0;

  constructor(maxTokens: number) {
    this.maxChars = maxTokens * CHARS_PER_TOKEN;
  }

  get isEmpty(): boolean {
    return this.recent.length === 0;
  }

  get size(): ReplaySize {
    const count = (turns: Turn[]): number => turns.filter(({ request }) => request !== undefined).length;
    const folded = count(this.folded);
    return { turns: folded + count(this.recent), folded, leftOut: this.turnsLeftOut };
  }

  add(event: ConversationEvent): void {
    // The handoff already says how the source stopped, so the replay leaves that out.
    if (event.kind === 'stop') return;
    const text = shorten(stripControls(textOf(event)), this.maxChars * SHARE.message);
    if (!text) return;
    if (event.kind === 'user') this.startTurn(text);
    else {
      const step = { text };
      const turn = this.recent.at(-1) ?? this.startTurn(undefined);
      turn.steps.push(step);
      if (event.kind === 'assistant') turn.lastReply = step;
      this.recentChars += charsOfStep(step);
    }
    while (this.recentChars + this.foldedChars > this.maxChars && this.dropOldest());
  }

  /** The conversation after `opening`, with the user and the assistant strictly in turn. */
  messages(opening: string): Omit<NativeMessage, 'at'>[] {
    const turns = [...this.folded, ...this.recent];
    const unasked = turns[0]?.request === undefined ? turns.shift() : undefined;
    const leftOut = this.turnsLeftOut > 0 ? `, without its first ${plural(this.turnsLeftOut, 'turn')}` : '';
    const acknowledgement = `${ACKNOWLEDGEMENT} The conversation follows${leftOut}.`;
    return [
      { role: 'user', text: opening },
      { role: 'assistant', text: unasked ? `${acknowledgement}\n\n${answerOf(unasked)}` : acknowledgement },
      ...turns.flatMap((turn): Omit<NativeMessage, 'at'>[] => [
        { role: 'user', text: `${EARLIER}${turn.request}` },
        { role: 'assistant', text: answerOf(turn) },
      ]),
    ];
  }

  private startTurn(request: string | undefined): Turn {
    const turn: Turn = { request, steps: [], stepsLeftOut: 0 };
    this.recent.push(turn);
    this.recentChars += charsOf(turn);
    return turn;
  }

  /** Drops the oldest step that is still whole. False when only the last request and step are left. */
  private dropOldest(): boolean {
    const [turn, next] = this.recent;
    if (!turn) return false;
    const index = turn.steps[0] === turn.lastReply ? 1 : 0;
    const step = turn.steps[index];
    if (step && (next || step !== turn.steps.at(-1))) {
      turn.steps.splice(index, 1);
      turn.stepsLeftOut++;
      this.recentChars -= charsOfStep(step);
      return true;
    }
    if (next) this.fold(turn);
    return next !== undefined;
  }

  private fold(turn: Turn): void {
    this.recent.shift();
    this.recentChars -= charsOf(turn);
    turn.request &&= shorten(turn.request, FOLDED_MESSAGE_CHARS);
    for (const step of turn.steps) step.text = shorten(step.text, FOLDED_MESSAGE_CHARS);
    this.folded.push(turn);
    this.foldedChars += charsOf(turn);
    while (this.foldedChars > this.maxChars * SHARE.folded) {
      const oldest = this.folded.shift();
      if (!oldest) break;
      this.foldedChars -= charsOf(oldest);
      if (oldest.request !== undefined) this.turnsLeftOut++;
    }
  }
}

function textOf(event: ConversationEvent): string {
  if (event.kind === 'user' || event.kind === 'assistant') return event.text;
  if (event.kind === 'answer') return `Asked "${event.question}", and the user answered: ${event.answer}`;
  return transcriptEntry(event, '');
}

function answerOf({ steps, stepsLeftOut }: Turn): string {
  const note = stepsLeftOut > 0 ? [`[${plural(stepsLeftOut, 'step')} left out.]`] : [];
  return [...note, ...steps.map(({ text }) => text)].join('\n\n') || NO_REPLY;
}
