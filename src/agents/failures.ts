/**
 * Why an agent stopped. `usage_limit` covers quotas and rate limits, and `unavailable` a model that cannot be reached.
 * Only `error`, a task that simply failed, keeps the work from going to the next agent.
 */
export type FailureReason = 'usage_limit' | 'overloaded' | 'signed_out' | 'unavailable' | 'error';

export interface Failure {
  reason: FailureReason;
  message: string;
  resetsAt?: Date;
}

const WORDINGS: [FailureReason, RegExp][] = [
  ['usage_limit', /\b429\b|(?:usage|rate)[ _-]?limit|quota|too many requests|credit balance|out of credits/i],
  ['signed_out', /\b401\b|unauthori[sz]ed|authenticat|not (?:logged|signed) in|(?:log|sign) ?in again|api[ _-]?key/i],
  ['overloaded', /\b(?:50[0234]|529)\b|overloaded|at capacity|high demand/i],
  [
    'unavailable',
    /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|fetch failed|connection (?:error|failed)|error sending request|stream disconnected/i,
  ],
];

/** What an error of the model's API means: by its HTTP status where there is one, else by its words. */
export function failureReason(message: string, httpStatus?: number): FailureReason {
  if (httpStatus === 429 || httpStatus === 402) return 'usage_limit';
  if (httpStatus === 401) return 'signed_out';
  if (httpStatus !== undefined && httpStatus >= 500) return 'overloaded';
  return WORDINGS.find(([, wording]) => wording.test(message))?.[0] ?? 'error';
}
