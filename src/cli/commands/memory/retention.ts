import { Command, Option } from 'clipanion';
import { renderRetention, reportRetention } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';

export class MemoryRetentionCommand extends MixaiCommand {
  static override paths = [['memory', 'retention']];
  static override usage = Command.Usage({
    description: 'Show which records are expiring',
    examples: [['With longer lists', '$0 memory retention --limit 25']],
  });

  limit = Option.String('--limit', { description: 'The most records in each list; 10 by default' });

  async execute(): Promise<void> {
    this.print(reportRetention(this.project(), { limit: wholeNumber('--limit', this.limit) }), renderRetention);
  }
}
