import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { requireAgent } from '../../agents/index.ts';
import { summarize } from '../../drift/index.ts';
import { type RepairReport, repairMemory } from '../../upkeep/index.ts';
import { joinParagraphs, pick, plural } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { paint } from '../terminal.ts';

function renderSync(report: RepairReport, warnings: boolean): string {
  const { dryRun, fixed, changes, prompts, remaining, scoreBefore, scoreAfter } = report;
  const done = [
    ...fixed.map(
      ({ file, line, text, fix, message }) =>
        `${dryRun ? 'Would fix' : 'Fixed'} ${file}:${line}: ${fix ? `${text} → ${fix}` : message}`,
    ),
    ...changes.map(({ path }) => `${dryRun ? 'Would update' : 'Updated'} the anchor in ${path}`),
    ...prompts.flatMap(({ file, issues, run }) =>
      run ? `${run.agent} worked on ${plural(issues, 'finding')} in ${file}` : [],
    ),
  ];
  const waiting = prompts
    .filter(({ run }) => !run)
    .map(({ file, tokens, prompt }) => `${paint('bold', `Prompt for ${file} (about ${tokens} tokens)`)}\n\n${prompt}`);
  const now = summarize({ score: scoreAfter, issues: remaining });
  const isUntouched = dryRun || done.length === 0;
  const hint =
    !warnings && remaining.some(({ severity, fixable }) => severity === 'warning' && !fixable)
      ? ' Add --warnings to mend those too.'
      : '';
  const score = isUntouched ? `Now: ${now}.` : `Before: ${scoreBefore}/100. After: ${now.replace('drift score ', '')}.`;
  return joinParagraphs([done.join('\n'), ...waiting, score + hint]);
}

export class SyncCommand extends MixaiCommand {
  static override paths = [['sync']];
  static override usage = Command.Usage({
    description: 'Mend drifted pages: free fixes first, then an agent',
    details: 'Each page gets one prompt, which holds only its stale claims and their evidence.',
    examples: [
      ['See the prompts, and change nothing', '$0 sync --dry-run'],
      ['Warnings too, with one agent', '$0 sync --warnings --provider codex'],
    ],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Print the fixes and prompts, and change nothing' });
  launch = Option.Boolean('--launch', true, {
    description: '--no-launch: Apply the free fixes and print the prompts, but start no agent',
  });
  warnings = Option.Boolean('--warnings', false, { description: 'Also mend warnings' });
  provider = Option.String('--provider', { description: 'Use only this agent' });
  since = Option.String('--since', { description: 'Also ask about lines that cite code rewritten since this ref' });

  async execute(): Promise<number> {
    const options = pick(this, 'dryRun', 'launch', 'warnings', 'since');
    const provider = this.provider && requireAgent(this.provider).id;
    const onProgress = (line: string): void => this.say(paint('dim', line));
    const report = await repairMemory(this.project(), CHECKERS, { ...options, provider, onProgress });
    this.print(report, () => renderSync(report, this.warnings));
    if (report.stopped) this.say(`mixai: ${report.stopped}\nThe prompts that are left can be pasted into any agent.`);
    return report.passed || this.dryRun ? 0 : 1;
  }
}
