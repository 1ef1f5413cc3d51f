import { type DriftReport, summarize } from '../report.ts';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/**
 * GitHub Actions workflow commands. `prefix` leads from the top of the checkout to the project.
 * GitHub shows only ten annotations of each severity for a step, and leaves the rest in the log.
 */
export function renderGithub(report: DriftReport, prefix: string): string {
  const annotations = report.issues.map(({ severity, file, line, column, checker, message }) => {
    const properties = `file=${escapeProperty(prefix + file)},line=${line},col=${column},title=mixai ${checker}`;
    return `::${COMMANDS[severity]} ${properties}::${escapeData(message)}`;
  });
  const notes = report.notes.map((note) => `::notice title=mixai::${escapeData(note)}`);
  return [...annotations, ...notes, `mixai: ${summarize(report)}`].join('\n');
}
