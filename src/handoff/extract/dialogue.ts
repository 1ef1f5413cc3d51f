import { inlineCode } from '../../markdown/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, oneLine, sum } from '../../util/index.ts';
import { afterRetraction, weightOf } from '../../wording/index.ts';
import { type Message, USER } from '../state.ts';
import { roleOf } from './requests.ts';

/** This is forty times what a handoff can quote. Above it, the messages least likely to be quoted are dropped. */
const MAX_CHARS = 640_000;
const MAX_MESSAGES = 800;
const KEPT_AT_EACH_END = 60;
const SAME_OPENING_CHARS = 40;

/** The current messages of a conversation, kept in bounded memory. */
export class Dialogue {
  messages: Message[] = [];
  private chars = 0;
  private request?: Message;

  add(message: Message): void {
    this.messages.push(message);
    if (message.role === 'request') this.request = message;
    this.chars += message.text.length;
    if (this.chars > MAX_CHARS || this.messages.length > MAX_MESSAGES) this.thin();
  }

  addUser(typed: string, form?: Message['form'], isMidTurn = false): void {
    const last = this.messages.at(-1);
    // People interrupt the agent to send the same message again, corrected.
    if (last?.role === 'request' && last.text.length >= SAME_OPENING_CHARS && !last.hasEdits)
      if (typed.startsWith(last.text.slice(0, Math.max(SAME_OPENING_CHARS, last.text.length / 2)))) this.messages.pop();
    // The agent wrote the plan that the user now accepts, and one copy is enough.
    if (form === 'plan') this.messages = this.messages.filter(({ text }) => text.trim() !== typed.trim());
    const rest = afterRetraction(typed, () => this.lastReply());
    const text = rest !== undefined && this.retract() ? rest : typed;
    if (!text) return;
    const previous = this.messages.findLast(({ form }) => form !== 'failure');
    this.add({ speaker: USER, text, form, ...(form ? { role: 'request' } : roleOf(text, previous, isMidTurn)) });
  }

  /** A cleared goal keeps its place as a note, so that the replies to it do not appear under another request. */
  clearGoals(): void {
    for (const goal of this.messages.filter(({ form, isCarried }) => form === 'goal' && !isCarried)) {
      goal.text = `[Set a goal and later cleared it: ${inlineCode(clip(oneLine(redact(goal.text)), 200))}]`;
      goal.form = undefined;
      // The goal stays a request if there is no other, or an earlier handoff's request would be used.
      if (this.messages.some((other) => other !== goal && other.role === 'request')) goal.role = undefined;
    }
  }

  noteEdit(): void {
    if (this.request) this.request.hasEdits = true;
  }

  remove(message: Message): void {
    const index = this.messages.lastIndexOf(message);
    if (index >= 0) this.messages.splice(index, 1);
  }

  private lastReply(): string {
    const start = this.messages.findLastIndex(({ speaker }) => speaker === USER) + 1;
    return this.messages
      .slice(start)
      .map(({ text }) => text)
      .join('\n');
  }

  /** Removes the user's last message and its replies, unless it led to edits, which are still in the files. */
  private retract(): boolean {
    const index = this.messages.findLastIndex(({ speaker }) => speaker === USER);
    const message = this.messages[index];
    if (!message || message.hasEdits || message.isCarried) return false;
    this.messages.length = index;
    this.request = this.messages.findLast(({ role }) => role === 'request');
    return true;
  }

  /** Halves the middle of the conversation. A reply is never kept without the user's message that it answers. */
  private thin(): void {
    const middle = this.messages.slice(KEPT_AT_EACH_END, -KEPT_AT_EACH_END);
    const turns: { messages: Message[]; weight: number }[] = [];
    const seen = new Set<string>();
    for (const message of middle) {
      if (message.speaker === USER || turns.length === 0) turns.push({ messages: [], weight: 0 });
      const turn = turns.at(-1) as (typeof turns)[number];
      turn.messages.push(message);
      if (!seen.has(message.text))
        turn.weight = Math.max(turn.weight, weightOf(message.text, message.speaker === USER));
      seen.add(message.text);
    }
    // The first turn's question and the last turn's replies are outside the middle.
    const ranked = turns.slice(1, -1).sort((a, b) => a.weight - b.weight);
    const dropped = new Set(ranked.slice(0, ranked.length / 2).flatMap(({ messages }) => messages));
    // One turn can be most of a conversation, when an agent works alone for hours.
    if (dropped.size < middle.length / 4) {
      const replies = middle.filter(({ speaker }) => speaker !== USER);
      const weights = new Map(replies.map((reply) => [reply, weightOf(reply.text, false)]));
      replies.sort((a, b) => (weights.get(a) ?? 0) - (weights.get(b) ?? 0));
      for (const reply of replies.slice(0, replies.length / 2)) dropped.add(reply);
    }
    this.messages = this.messages.filter((message) => !dropped.has(message) || message === this.request);
    this.chars = Math.min(MAX_CHARS / 2, sum(this.messages.map(({ text }) => text.length)));
  }
}
