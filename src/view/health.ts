import { basename } from 'node:path';
import { type DriftReport, footnotes, type Issue, worstFirst } from '../drift/index.ts';
import { pick } from '../util/index.ts';
import type { Omissions } from './limits.ts';
import type { Finding, Health, Trouble } from './model.ts';

/** These checkers report on a file's form, and not on what it says about the code. */
const ABOUT_FORM = new Set(['secret', 'well-formed', 'todo-fixme', 'load-budget']);

export function troubleOf({ code, checker }: Finding): Trouble | undefined {
  if (code === 'FORBIDDEN_CODE') return 'broken';
  if (checker === 'conflict') return 'contradicted';
  return ABOUT_FORM.has(checker) ? undefined : 'stale';
}

/** A breach is reported in the code, and ends with its rule's id. A conflict's text is the older record's id. */
function recordsOf({ code, checker, file, text, message }: Issue, store: string): string[] {
  if (code === 'FORBIDDEN_CODE') return [message.slice(message.lastIndexOf('" (') + 3, -1)];
  if (!['decisions', 'notes'].some((folder) => file.startsWith(`${store}/${folder}/`))) return [];
  const id = basename(file).replace(/\.(?:md|markdown)$/i, '');
  return checker === 'conflict' ? [id, text] : [id];
}

/** The worst first. `store` is the store's folder as the findings name it. */
export function findingsOf({ issues }: DriftReport, store: string): Finding[] {
  return worstFirst(issues).map((issue) => ({
    ...issue,
    // The page offers the command by itself, to copy.
    message: issue.message.replace(/ To settle it: mixai [^"]*$/, ''),
    // A finding about a page as a whole has no line to quote.
    excerpt: issue.text === issue.file ? '' : issue.excerpt,
    records: recordsOf(issue, store),
  }));
}

export function healthOf(report: DriftReport, findings: Finding[], omissions: Omissions): Health {
  const count = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  const fixable = findings.filter((finding) => finding.fixable).length;
  return {
    ...pick(report, 'score', 'passed', 'filesChecked'),
    counts: { error: count('error'), warning: count('warning'), info: count('info'), fixable },
    findings: omissions.keep('findings', findings),
    notes: report.filesChecked > 0 ? footnotes({ ...report, issues: [] }) : [],
  };
}
