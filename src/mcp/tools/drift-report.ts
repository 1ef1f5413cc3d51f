// This file is loaded late, because the checkers and the markdown parser would slow every start of the server.

import { CHECKERS } from '../../../checkers/index.ts';
import { type CheckOptions, checkDrift, type DriftReport, renderText, worstFirst } from '../../drift/index.ts';
import type { Project } from '../../project/index.ts';

const MAX_ISSUES = 40;

interface BoundedReport extends DriftReport {
  /** The less severe issues that were left out. */
  omitted: number;
  /** The report carries its renderer so that both are loaded lazily. JSON leaves the function out. */
  render(): string;
}

export async function boundedCheck(project: Project, options: CheckOptions): Promise<BoundedReport> {
  const report = await checkDrift(project, CHECKERS, options);
  const shown = new Set(worstFirst(report.issues).slice(0, MAX_ISSUES));
  const issues = report.issues.filter((issue) => shown.has(issue));
  const render = (): string => renderText(report, undefined, MAX_ISSUES);
  return { ...report, issues, omitted: report.issues.length - issues.length, render };
}
