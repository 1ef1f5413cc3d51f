import type { ConversationEvent } from '../agents/index.ts';
import { codeBlock, inlineCode } from '../markdown/index.ts';
import type { StoreFileWriter } from '../project/index.ts';
import { redact } from '../secrets/index.ts';
import { plural, stripControls } from '../util/index.ts';

const OUTPUT_CHARS = { failedCommand: 2000, command: 500, tool: 240 };
const INPUT_CHARS = 300;

/**
 * The start and end of a long text, cut between lines or words: a cut inside a secret
 * would leave a part that redaction no longer knows.
 */
export function clipMiddle(whole: string, maxChars: number): string {
  // A private key spans lines, so it is redacted before the text is cut.
  const text = whole.length > maxChars && whole.includes('PRIVATE KEY') ? redact(whole) : whole;
  if (text.length <= maxChars) return text;
  const [start, end] = [text.slice(0, maxChars / 2), text.slice(-maxChars / 2)];
  const lastBreak = start.lastIndexOf('\n');
  const head = start.slice(0, Math.max(0, lastBreak > 0 ? lastBreak : start.lastIndexOf(' ')));
  const firstBreak = end.indexOf('\n');
  const tail = firstBreak < 0 ? '' : end.slice(firstBreak);
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out]${tail}`;
}

function action(label: string, output: string, maxChars = OUTPUT_CHARS.tool): string {
  const shown = clipMiddle(output, maxChars).trim();
  return shown ? `${label}\n\n${codeBlock(shown)}\n\n` : `${label}\n\n`;
}

/** An event as TRANSCRIPT.md holds it: messages whole, tool output clipped. */
export function transcriptEntry(event: ConversationEvent, agentName: string): string {
  switch (event.kind) {
    case 'user':
      return `## User\n\n${event.text}\n\n`;
    case 'assistant':
      return `## ${agentName}\n\n${event.text}\n\n`;
    case 'summary':
      return `## Summary at compaction\n\n${event.text}\n\n`;
    case 'answer':
      return `## User\n\nAsked "${event.question}": ${event.answer}\n\n`;
    case 'command': {
      const result = event.failed ? `, which failed${event.exitCode ? ` with exit code ${event.exitCode}` : ''}` : '';
      const label = `${event.byUser ? 'The user ran' : 'Ran'} ${inlineCode(clipMiddle(event.command, INPUT_CHARS))}${result}`;
      return action(label, event.output, event.failed ? OUTPUT_CHARS.failedCommand : OUTPUT_CHARS.command);
    }
    case 'edit':
      return action(`${event.error ? 'Failed to edit' : 'Edited'} ${inlineCode(event.path)}`, event.error ?? '');
    case 'tool':
      return action(`${event.name} ${inlineCode(clipMiddle(event.input, INPUT_CHARS))}`, event.output);
    case 'todos':
      return `Open todos: ${clipMiddle(event.todos.map(({ text }) => text).join('; '), OUTPUT_CHARS.command) || 'none'}\n\n`;
    case 'goal-cleared':
      return 'The user cleared the goal.\n\n';
    case 'unknown-format':
      return 'Of the records in an unknown format, only the plain messages are here.\n\n';
    case 'stop':
      return event.message ? `Stopped: ${event.message}\n\n` : '';
  }
}

/** This tests the kind, because `'output' in event` is slow on events of so many shapes. */
export const hasOutput = (event: ConversationEvent): event is Extract<ConversationEvent, { output: string }> =>
  event.kind === 'command' || event.kind === 'tool';

export const hasText = (event: ConversationEvent): event is Extract<ConversationEvent, { text: string }> =>
  event.kind === 'user' || event.kind === 'assistant' || event.kind === 'summary';

const MAX_KEPT_OUTPUT_CHARS = 100_000;

/** The event with a huge output cut down, since the last results of many commands are held in memory at once. */
export function withBoundedOutput(event: ConversationEvent): ConversationEvent {
  if (!hasOutput(event) || event.output.length <= MAX_KEPT_OUTPUT_CHARS) return event;
  // The text is copied, because a slice of a string keeps the whole string alive.
  return { ...event, output: Buffer.from(clipMiddle(event.output, MAX_KEPT_OUTPUT_CHARS)).toString() };
}

/** Past this size a transcript only counts its tool calls, except the failed ones and the last ones. */
const DETAILED_CHARS = 2_000_000;
/** Past this size it only counts those that failed too. The handoff has the ones that still matter. */
const WITH_FAILURES_CHARS = 4_000_000;
const DETAILED_LAST_STEPS = 60;

/** An event, or a line of mixai's own. */
type Step = ConversationEvent | string;

/** Writes TRANSCRIPT.md, so that it stays quick to write and to search however much the tools printed. */
export class TranscriptLog {
  /** A ring buffer, whose oldest step is at `next`. */
  private readonly lastSteps: Step[] = [];
  private next = 0;
  private callsLeftOut = 0;

  constructor(
    private readonly file: Pick<StoreFileWriter, 'write' | 'length'>,
    private readonly agentName: string,
  ) {}

  add(step: Step): void {
    if (typeof step !== 'string' && step.kind === 'stop' && !step.message) return;
    const oldest = this.lastSteps[this.next];
    this.lastSteps[this.next] = step;
    this.next = (this.next + 1) % DETAILED_LAST_STEPS;
    if (oldest === undefined) return;
    if (typeof oldest === 'string' || this.file.length <= DETAILED_CHARS) this.write(oldest);
    else if (this.isLeftOut(oldest)) this.callsLeftOut++;
    else this.write(hasOutput(oldest) ? { ...oldest, output: clipMiddle(oldest.output, OUTPUT_CHARS.tool) } : oldest);
  }

  finish(): void {
    for (const step of [...this.lastSteps.splice(this.next), ...this.lastSteps.splice(0)]) this.write(step);
  }

  private isLeftOut(event: ConversationEvent): boolean {
    if (event.kind !== 'edit' && !hasOutput(event)) return false;
    return this.file.length > WITH_FAILURES_CHARS || !(event.kind === 'edit' ? event.error : event.failed);
  }

  private write(step: Step): void {
    if (this.callsLeftOut > 0) this.file.write(`[… ${plural(this.callsLeftOut, 'tool call')} left out]\n\n`);
    this.callsLeftOut = 0;
    // A colour code before or inside a secret, as grep writes, would hide it from redaction.
    this.file.write(stripControls(typeof step === 'string' ? `${step}\n\n` : transcriptEntry(step, this.agentName)));
  }
}
