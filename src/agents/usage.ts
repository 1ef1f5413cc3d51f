/** Tokens as the vendor counted them. The four kinds never overlap, and a count that was not reported is left out. */
export interface Usage {
  model?: string;
  /** Without what was read from or written to the cache, which most vendors include. */
  inputTokens: number;
  /** The count includes reasoning tokens. */
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that is kept for an hour, which costs more. */
  cacheWrite1hTokens?: number;
  /** Set when it was not served at the standard price: `fast`, or the vendor's own name for the tier. */
  tier?: string;
  /** The cost is only what the agent reports, and never comes from a price list. */
  costUsd?: number;
}

/** One model call in a transcript. */
export interface UsageRecord extends Usage {
  /** The same wherever the call is repeated, as in a fork. Callers count each of an agent's ids once: the last. */
  id: string;
  /** An ISO time. */
  at?: string;
  /** Set where the transcript names the branch at each call. */
  branch?: string;
  /** True when it adds up several calls. */
  isSum?: boolean;
}
