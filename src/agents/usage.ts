import type { Usage } from '../ledger/index.ts';

/** One model call in a transcript. */
export interface UsageRecord extends Usage {
  /** The same wherever the call is repeated, as in a fork. Callers count each of an agent's ids once: the last. */
  id: string;
  /** An ISO time. */
  at?: string;
  /** The branch, where the transcript names it at each call. */
  branch?: string;
}
