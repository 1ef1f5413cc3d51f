import { applyPlan, describePlan } from '../edits/index.ts';
import { importMemory } from '../memory/index.ts';
import { POINTER_PAGE, shownPage } from './pages.ts';
import { planPointerRefresh } from './pointer.ts';

/** A dry run writes no pointer to copy. Any new text would change the same files. */
const ANY_NEW_POINTER = '# Imported';

/** An import that brings a new pointer also renews its copies, or agents would go on reading the old one. */
export const importIntoScaffold: typeof importMemory = async (project, source, options) => {
  const report = await importMemory(project, source, options);
  if (!report.changes.some(({ path }) => path === shownPage(project, POINTER_PAGE))) return report;
  const plan = planPointerRefresh(project, report.dryRun ? ANY_NEW_POINTER : undefined);
  if (!report.dryRun) applyPlan(project, plan);
  return { ...report, changes: [...report.changes, ...describePlan(project, plan)] };
};
