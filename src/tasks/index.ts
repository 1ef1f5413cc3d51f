export { briefWithTask } from './brief.ts';
export { type Continuation, continueWork, renderContinuation } from './continue/continue.ts';
export type { Resumption } from './continue/resume.ts';
export { handOffTask, sourceOfTask, workOf } from './hand-over.ts';
export { projectOfTask, rememberProject, type WorkScope } from './known-projects.ts';
export { listTasks, type ShownTask, showTask } from './list.ts';
export { openTaskLine } from './open-task.ts';
export { readTasks, selectTask, taskIds } from './read.ts';
export { renderSavedTask, renderTask, renderTaskList } from './render.ts';
export {
  applyShare,
  describeShare,
  findPrivateWork,
  type PrivateWork,
  planShare,
  type Shared,
  type SharePlan,
  shareWithAttachments,
  warnOfLimits,
} from './share.ts';
export { describeStore, renderStoreInfo } from './store-info.ts';
export { TASK_STATUSES, type Task, type TaskChange, type TaskSummary } from './task.ts';
export { addProgress, completeTask, deleteTask, startTask, updateTask } from './write.ts';
