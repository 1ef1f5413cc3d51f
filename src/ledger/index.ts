export { type ModelCall, readCalls, recordCall, rememberedLimit, USER_PURPOSE, type Usage } from './calls.ts';
export { PRICE_LIST } from './list-prices.ts';
export { pricer } from './prices.ts';
export { recordSaving, reportSavings, type SavingsReport } from './savings.ts';
export { CHARS_PER_TOKEN, estimateTokens } from './tokens.ts';
export { totalUsage, type UsageTotal } from './totals.ts';
