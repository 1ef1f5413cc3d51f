import type { HeadlessEvent } from '../agents/index.ts';
import type { Stop } from './outcome.ts';

export interface RunLimits {
  timeoutSeconds: number;
  /** True when another agent could take over, so that this one's retries get less time. */
  hasSuccessor: boolean;
  interruption: AbortSignal;
}

// Agents retry for minutes. A brief fault is over within the first waits, and a limit is not.
const RETRY_WAIT_MS = { withSuccessor: 3000, alone: 20_000 };
const LEAST_DELAY_MS = 1000;
/** An agent may give up by itself right after a failed request, and then tells more, such as the reset time. */
const LAST_WORD_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Decides when an agent has to be ended: on Ctrl-C, at the time-out, or when its retries have gone on too long. */
export class Watchdog {
  /** The reason why the agent was ended, if it was. */
  verdict?: Stop;
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private retryingMs = 0;
  private givingUp?: NodeJS.Timeout;
  private readonly onInterruption = (): void => this.end({ outcome: 'interrupted' });

  constructor(private readonly request: RunLimits) {
    const timeout: Stop = { outcome: 'timeout', message: `It had not finished after ${request.timeoutSeconds} s.` };
    this.timer = setTimeout(() => this.end(timeout), Math.min(request.timeoutSeconds * 1000, LONGEST_TIMER_MS));
    request.interruption.addEventListener('abort', this.onInterruption);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  onAgentEvent(event: HeadlessEvent): void {
    if (event.kind === 'text' || event.kind === 'tool') {
      clearTimeout(this.givingUp);
      this.givingUp = undefined;
      this.retryingMs = 0;
    }
    if (event.kind !== 'retry' || event.failure.reason === 'error') return;
    this.retryingMs += Math.max(event.delayMs ?? 0, LEAST_DELAY_MS);
    if (this.retryingMs <= RETRY_WAIT_MS[this.request.hasSuccessor ? 'withSuccessor' : 'alone']) return;
    const { reason, message, resetsAt } = event.failure;
    this.givingUp ??= setTimeout(() => this.end({ outcome: reason, message, resetsAt }), LAST_WORD_MS);
  }

  dismiss(): void {
    clearTimeout(this.timer);
    clearTimeout(this.givingUp);
    this.request.interruption.removeEventListener('abort', this.onInterruption);
  }

  private end(verdict: Stop): void {
    this.verdict ??= verdict;
    this.controller.abort();
  }
}
