import { code, prose } from '../../markdown/index.ts';
import { joinParagraphs, plural } from '../../util/index.ts';
import { type DriftReport, summarize } from '../report.ts';
import { footnotes } from './text.ts';

/** Keeps a job summary or a comment well under GitHub's limits. */
const MAX_ROWS = 200;

/** A table is cut into cells before anything else is read, so a bar needs its backslash in a code span too. */
const cell = (markdown: string): string => markdown.replace(/\\*\|/g, '\\|');
const codeCell = (text: string): string => (text.trim() ? cell(code(text)) : '');

export function renderMarkdown(report: DriftReport): string {
  const { issues, filesChecked } = report;
  const rows = issues
    .slice(0, MAX_ROWS)
    .map(
      ({ severity, file, line, text, message, fix }) =>
        `| ${severity} | ${codeCell(`${file}:${line}`)} | ${codeCell(text)} | ${cell(prose(message))} | ${codeCell(fix ?? '')} |`,
    );
  return joinParagraphs([
    `### mixai: ${summarize(report)}`,
    rows.length > 0 &&
      ['| Severity | Where | Claim | Problem | Fix |', '| --- | --- | --- | --- | --- |', ...rows].join('\n'),
    issues.length > MAX_ROWS && `${issues.length - MAX_ROWS} more left out; \`mixai check\` lists them all.`,
    [`${plural(filesChecked, 'file')} checked.`, ...footnotes(report)].join(' '),
  ]);
}
