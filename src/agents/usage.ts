import type { Usage } from '../ledger/index.ts';

/** One model call in a transcript. */
export interface UsageRecord extends Usage {
  /** The id is the same wherever the call is repeated, as in a fork. Callers count only the last record with an id. */
  id: string;
  /** An ISO time. */
  at?: string;
  /** The branch, where the transcript names it at each call. */
  branch?: string;
}
