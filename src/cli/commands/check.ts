import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import {
  checkDrift,
  type DriftReport,
  renderGithub,
  renderMarkdown,
  renderSarif,
  renderText,
  summarize,
  updateBaseline,
} from '../../drift/index.ts';
import type { Project } from '../../project/index.ts';
import { plural, relativePath, UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { oneOf, wholeNumber } from '../options.ts';
import { paint } from '../terminal.ts';

const FORMATS = ['text', 'json', 'github', 'sarif', 'markdown'] as const;

export class CheckCommand extends MixaiCommand {
  static override paths = [['check']];
  static override usage = Command.Usage({
    description: 'Find where memory and agent instructions disagree with the code',
    details:
      'It reads .mixai/ and files such as AGENTS.md and CLAUDE.md, and reports drift: paths, commands and symbols that are gone, broken rules and stale pages. It needs no setup and calls no model. It exits 1 on an error, or below --min-score.',
    examples: [
      ['Check everything that agents read', '$0 check'],
      ['Follow renamed files, scripts and symbols', '$0 check --fix'],
      ['In a pull request', '$0 check --since origin/main --format github'],
      ['Any markdown', '$0 check README.md docs'],
    ],
  });

  files = Option.Rest({ name: 'FILE' });
  since = Option.String('--since', { description: 'Report only the drift introduced since this branch or commit' });
  fix = Option.Boolean('--fix', false, { description: 'Repair what is certain' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff that --fix would make' });
  strict = Option.Boolean('--strict', false, { description: 'Also show what is merely suspicious, as info' });
  minScore = Option.String('--min-score', { description: 'Exit 1 below this score, from 0 to 100' });
  format = Option.String('--format', { description: `One of: ${FORMATS.join(', ')}` });
  quiet = Option.Boolean('-q,--quiet', false, { description: 'Print only the score, on one line' });
  updateBaseline = Option.Boolean('--update-baseline', false, {
    description: 'Accept the current findings, so that only new ones are reported',
  });
  warnDays = Option.String('--stale-warn-days', { description: 'Warn of a page this many days old (30)' });
  errorDays = Option.String('--stale-error-days', {
    description: 'Fail on one this old, if files that it cites changed (90)',
  });
  warnCommits = Option.String('--stale-warn-commits', { description: 'Warn of a page this many commits behind (50)' });
  errorCommits = Option.String('--stale-error-commits', {
    description: 'Fail on one this far behind, if files that it cites changed (200)',
  });

  async execute(): Promise<number> {
    const format = oneOf('--format', this.format, FORMATS) ?? 'text';
    const minScore = wholeNumber('--min-score', this.minScore, 0);
    if (minScore !== undefined && minScore > 100)
      throw new UserError(`--min-score cannot be "${minScore}".`, 'Give a score from 0 to 100.');
    if (this.json && format !== 'json' && this.format)
      throw new UserError(`--json and --format ${format} ask for different output.`, 'Give one of them.');
    this.json ||= format === 'json';
    const project = this.withThresholds(this.project());
    const { files, since, strict, fix, dryRun } = this;
    if (this.updateBaseline) {
      if (fix || dryRun || since)
        throw new UserError('--update-baseline cannot go with --fix, --dry-run or --since.', 'Run it by itself.');
      const result = await updateBaseline(project, CHECKERS, { files, strict });
      this.print(result, ({ path, accepted }) => `Accepted ${plural(accepted, 'finding')} in ${path}. Commit it.`);
      return 0;
    }
    const report = await checkDrift(project, CHECKERS, { files, since, strict, minScore, fix, dryRun });
    this.print(report, () => this.render(report, format, project), { isForRunner: format === 'github' });
    return report.passed ? 0 : 1;
  }

  private render(report: DriftReport, format: (typeof FORMATS)[number], { root, repository }: Project): string {
    const prefix = relativePath(repository?.root ?? root, root).replace(/.$/, '$&/');
    if (format === 'github') return renderGithub(report, prefix);
    if (format === 'sarif') return renderSarif(report, prefix, CHECKERS);
    if (format === 'markdown') return renderMarkdown(report);
    return this.quiet ? `mixai: ${summarize(report)}` : renderText(report, paint);
  }

  private withThresholds(project: Project): Project {
    const { check } = project.settings;
    const staleness = {
      warnDays: wholeNumber('--stale-warn-days', this.warnDays) ?? check.staleness.warnDays,
      errorDays: wholeNumber('--stale-error-days', this.errorDays) ?? check.staleness.errorDays,
      warnCommits: wholeNumber('--stale-warn-commits', this.warnCommits) ?? check.staleness.warnCommits,
      errorCommits: wholeNumber('--stale-error-commits', this.errorCommits) ?? check.staleness.errorCommits,
    };
    return { ...project, settings: { ...project.settings, check: { ...check, staleness } } };
  }
}
