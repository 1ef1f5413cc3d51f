import { Command, Option } from 'clipanion';
import { compactMemory, renderCompaction } from '../../../memory/index.ts';
import { compactWithAgent } from '../../../run/index.ts';
import { UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { exitCodeOf } from '../../views/run.ts';

export class MemoryCompactCommand extends MixaiCommand {
  static override paths = [['memory', 'compact']];
  static override usage = Command.Usage({
    description: 'Roll old memory into digests',
    examples: [
      ['See what would move', '$0 memory compact --dry-run'],
      ['With a summary by a model in each digest', '$0 memory compact --with-agent'],
    ],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would change, and change nothing' });
  withAgent = Option.Boolean('--with-agent', false, {
    description: 'Have an agent add a summary to each digest; this calls a model',
  });
  provider = Option.String('--provider', { description: 'With --with-agent: use this agent, and no other' });

  async execute(): Promise<number> {
    const { dryRun, withAgent, provider } = this;
    if (provider && !withAgent) throw new UserError('--provider has no use without a model.', 'Add --with-agent.');
    if (dryRun || !withAgent) {
      this.print(await compactMemory(this.project(), { dryRun }), renderCompaction);
      return 0;
    }
    const result = await compactWithAgent(this.project(), { provider, onProgress: (line) => this.say(line) });
    this.print(result, () =>
      result.outcome === 'completed'
        ? renderCompaction(result)
        : 'Nothing was changed. Without --with-agent, no model is needed.',
    );
    return exitCodeOf(result.outcome);
  }
}
