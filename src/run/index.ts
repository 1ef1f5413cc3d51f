export { compactWithAgent } from './compact.ts';
export { type KnownProcesses, listProcesses, ProcessTree } from './process-tree.ts';
export { type RunRequest, type RunResult, runWithAgent } from './run.ts';
export { reportSpend, SPEND_GROUPINGS, type SpendReport, type SpendRow, type SpendTotal, spendRows } from './spend.ts';
