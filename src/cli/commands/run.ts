import { Command, Option } from 'clipanion';
import { USER_PURPOSE } from '../../ledger/index.ts';
import { runWithAgent } from '../../run/index.ts';
import { normalizeNewlines, pick } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { readPipedText } from '../stdin.ts';
import { paint } from '../terminal.ts';
import { exitCodeOf, renderRunSummary } from '../views/run.ts';

export class RunCommand extends MixaiCommand {
  static override paths = [['run']];
  static override usage = Command.Usage({
    description: 'Have any ready agent do a task unattended',
    details:
      'This calls a model. The task goes with the brief, and changes nothing unless you add `--write`. With no task, or with `-` in it, stdin is read.',
    examples: [
      ['Ask a question', '$0 run "Why are totals rounded twice?"'],
      ['Have it done', '$0 run --write "Make the discount test pass"'],
      ['With piped text, on one agent', 'git diff | $0 run --provider codex "Review this:" -'],
    ],
  });

  write = Option.Boolean('--write', false, { description: 'Let the agent edit files and run commands' });
  provider = Option.String('--provider', { description: 'Use this agent, and no other' });
  model = Option.String('--model', { description: 'The model, for the first agent that is tried' });
  timeout = Option.String('--timeout', { description: 'The seconds that each agent may take' });
  words = Option.Rest({ name: 'TASK' });

  async execute(): Promise<number> {
    const timeoutSeconds = wholeNumber('--timeout', this.timeout);
    const result = await runWithAgent(this.project(), {
      ...pick(this, 'write', 'provider', 'model'),
      timeoutSeconds,
      prompt: await this.readTask(),
      purpose: USER_PURPOSE,
      onProgress: (line) => this.say(line.startsWith(' ') ? paint('dim', line) : line),
    });
    this.print(result, ({ text }) => text);
    this.say(paint('dim', renderRunSummary(result, this.write)));
    return exitCodeOf(result.outcome);
  }

  /** Stdin is read only when asked for: a script or an agent may leave it open and never write. */
  private async readTask(): Promise<string> {
    const typed = this.words.filter((word) => word !== '-').join(' ');
    const isPiped = this.words.includes('-') || this.words.length === 0;
    const piped = isPiped ? normalizeNewlines(await readPipedText()) : '';
    return `${typed}\n\n${piped}`.trim();
  }
}
