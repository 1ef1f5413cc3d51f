import type { Allowance } from '../agent.ts';
import type { ConversationEvent, EmitEvent, Ending } from '../conversation.ts';
import { type Failure, failureReason } from '../failures.ts';

/** How a turn ends when its request fails. */
export function endingAfter({ reason, message, resetsAt }: Failure): Ending {
  return reason === 'usage_limit' ? { endedBy: reason, message, resetsAt } : { endedBy: 'error', message };
}

export function endingOfFailure(message: string, httpStatus?: number, resetsAt?: Date): Ending {
  return endingAfter({ reason: failureReason(message, httpStatus), message, resetsAt });
}

/** The allowance that the agent's last model call shows. `failure` is how that call failed, if it did. */
export function allowanceAfter(
  lastCallAt: Date | undefined,
  failure: Ending | Failure | undefined,
  now: Date,
): Allowance {
  if (failure?.resetsAt) return { lastCallAt, limitedUntil: failure.resetsAt > now ? failure.resetsAt : undefined };
  const cause = failure && ('endedBy' in failure ? failure.endedBy : failure.reason);
  return { lastCallAt, hasOpenLimit: cause === 'usage_limit' };
}

/** Adds the ends of turns to a transcript that marks none. A turn that ends on the agent's words was completed. */
export class InferredEndings {
  private last?: ConversationEvent;

  constructor(private readonly onward: EmitEvent) {}

  readonly emit: EmitEvent = (event) => {
    if (event.kind === 'user') this.endTurn();
    this.last = event;
    this.onward(event);
  };

  endTurn(): void {
    if (this.last?.kind === 'assistant') this.emit({ kind: 'stop', endedBy: 'completed', at: this.last.at });
  }
}
