export { compactWithAgent } from './compact.ts';
export { runTask, type Task, type TaskResult } from './run.ts';
export { reportSpend, SPEND_GROUPINGS, type SpendReport, type SpendTotal } from './spend.ts';
