import type { FailureReason } from '../agents/index.ts';

export type Outcome = 'completed' | FailureReason | 'timeout' | 'interrupted';

export interface Stop {
  outcome: Outcome;
  message?: string;
  resetsAt?: Date;
}
