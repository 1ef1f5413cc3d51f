import { groupBy, joinParagraphs, plural, unique } from '../../util/index.ts';
import { type DriftReport, type Issue, summarize, worstFirst } from '../report.ts';

export type Paint = (style: 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan', text: string) => string;

const COLOURS = { error: 'red', warning: 'yellow', info: 'cyan' } as const;

const MAX_LINES_NAMED = 12;

/** "(3 times, on lines 4, 9)" */
function renderRepeats(repeats: Issue[]): string {
  const lines = unique(repeats.map(({ line }) => line));
  const named = lines.slice(0, MAX_LINES_NAMED).join(', ') + (lines.length > MAX_LINES_NAMED ? ', …' : '');
  return `(${repeats.length} times, on line${lines.length > 1 ? 's' : ''} ${named})`;
}

/** The findings of one page. A claim that is repeated is shown once, and so is a line with several findings. */
function renderPage(issues: Issue[], paint: Paint): string {
  const claims = [...groupBy(issues, ({ severity, text, message }) => `${severity} ${text} ${message}`).values()];
  const lines = claims.flatMap((repeats, index) => {
    if (!repeats[0]) return [];
    const { file, line, severity, message, checker, excerpt } = repeats[0];
    const next = claims[index + 1]?.[0];
    const isShownNext = next?.line === line && next.excerpt === excerpt;
    const details = [!isShownNext && excerpt, repeats.length > 1 && renderRepeats(repeats)];
    return [
      `${paint('bold', `${file}:${line}`)}  ${paint(COLOURS[severity], severity)}  ${message}  ${paint('dim', `[${checker}]`)}`,
      ...details.flatMap((detail) => (detail ? `    ${paint('dim', detail)}` : [])),
    ];
  });
  return lines.join('\n');
}

function renderFixed(fixed: Issue[], paint: Paint): string {
  const lines = fixed.map(
    ({ file, line, text, fix, message }) =>
      `${paint('green', 'Fixed')} ${file}:${line}  ${fix === undefined ? message : `${text} → ${fix}`}`,
  );
  return lines.join('\n') || 'Nothing can be fixed with certainty.';
}

/** What follows the score: the scope of the check, and what can be done next. */
export function footnotes({ issues, baselined, since, diff, notes }: DriftReport): string[] {
  const fixable = issues.filter((issue) => issue.fixable).length;
  return [
    since &&
      `Only drift since ${since.commit.slice(0, 7)} is shown. With all of it, the score goes from ${since.scoreBefore} to ${since.scoreAfter}.`,
    baselined > 0 && `The baseline hides ${plural(baselined, 'finding')}.`,
    fixable > 0 &&
      `${diff === undefined ? '' : 'Nothing was written. '}"mixai check --fix" repairs ${fixable} of them.`,
    ...notes,
  ].flatMap((note) => note || []);
}

/** The report for a person or an agent. Past `maxIssues`, the least severe are left out. */
export function renderText(
  report: DriftReport,
  paint: Paint = (_, text) => text,
  maxIssues = Number.POSITIVE_INFINITY,
): string {
  const { issues, fixed, diff, score, filesChecked } = report;
  const shown = new Set(worstFirst(issues).slice(0, maxIssues));
  const pages = groupBy(
    issues.filter((issue) => shown.has(issue)),
    ({ file }) => file,
  );
  const summary = paint(score >= 80 ? 'green' : score >= 50 ? 'yellow' : 'red', summarize(report).replace(/^d/, 'D'));
  // With no file checked, a score of 100 would be misleading.
  const verdict =
    filesChecked === 0 && issues.length === 0
      ? 'No score: there were no instructions (such as AGENTS.md), pages or decisions to check.'
      : `${summary}, ${plural(filesChecked, 'file')} checked`;
  return joinParagraphs([
    fixed && renderFixed(fixed, paint),
    ...[...pages.values()].map((own) => renderPage(own, paint)),
    shown.size < issues.length && `${issues.length - shown.size} more left out; "mixai check" lists them all.`,
    diff,
    [verdict, ...footnotes(report)].join('\n'),
  ]);
}
