import { plural } from '../util/index.ts';
import type { Severity } from './contract.ts';

export interface Issue {
  checker: string;
  code: string;
  severity: Severity;
  file: string;
  /** The line and the column count from 1. */
  line: number;
  column: number;
  /** The claim as written. */
  text: string;
  message: string;
  /** The line of the page, cut to the part around the claim. */
  excerpt: string;
  /** What replaces `text`. */
  fix?: string;
  /** True when `--fix` repairs it. */
  fixable: boolean;
}

export interface DriftReport {
  score: number;
  /** False on an error, or below the minimum score. */
  passed: boolean;
  filesChecked: number;
  issues: Issue[];
  /** What the check could not use, such as the history that a shallow clone lacks. */
  notes: string[];
  /** How many findings the baseline hides. */
  baselined: number;
  /** With `since`: the merge base, and the scores of all findings there and here. */
  since?: { commit: string; scoreBefore: number; scoreAfter: number };
  /** With `fix`: what was repaired. `issues` is what remains. */
  fixed?: Issue[];
  /** With `dryRun`: what `fix` would change. */
  diff?: string;
}

const COST: Record<Severity, number> = { error: 10, warning: 3, info: 1 };

export function scoreOf(issues: Issue[]): number {
  return Math.max(
    0,
    issues.reduce((score, { severity }) => score - COST[severity], 100),
  );
}

/** `drift score 87/100 (1 error, 1 warning)` */
export function summarize({ score, issues }: Pick<DriftReport, 'score' | 'issues'>): string {
  const counts = (Object.keys(COST) as Severity[]).flatMap((severity) => {
    const count = issues.filter((issue) => issue.severity === severity).length;
    return count > 0 ? plural(count, severity, severity === 'info' ? severity : undefined) : [];
  });
  return `drift score ${score}/100${counts.length > 0 ? ` (${counts.join(', ')})` : ''}`;
}

const SEVERITIES = ['error', 'warning', 'info'] as const;

/** The errors, then the warnings, then the rest, each in the order given. */
export const worstFirst = <T extends Pick<Issue, 'severity'>>(issues: T[]): T[] =>
  SEVERITIES.flatMap((level) => issues.filter(({ severity }) => severity === level));
