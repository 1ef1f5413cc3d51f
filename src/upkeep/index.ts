export { type DoctorReport, diagnose } from './doctor/doctor.ts';
export { EVENT_TYPES, logEvent, readTimeline, renderEvents, type Timeline } from './events.ts';
export { checkHeartbeat, recordCleanup, renderHeartbeat } from './heartbeat.ts';
export { logHookProblem } from './hook-problems.ts';
export { type Overview, readOverview } from './overview.ts';
export { type RepairReport, repairMemory } from './repair.ts';
export { applyUninstall, describeUninstall, planUninstall } from './uninstall.ts';
export { installWatch, isRebasing, uninstallWatch } from './watch/hook.ts';
