import { Command, Option } from 'clipanion';
import { reportSpend, SPEND_GROUPINGS } from '../../../run/index.ts';
import { MixaiCommand } from '../../command.ts';
import { oneOf } from '../../options.ts';
import { renderSpend } from '../../views/spend.ts';

export class MemorySpendCommand extends MixaiCommand {
  static override paths = [['memory', 'spend']];
  static override usage = Command.Usage({
    description: 'Show tokens and estimated cost',
    examples: [
      ['What run, sync and setup used', '$0 memory spend --group-by purpose'],
      ['Each day, with your own conversations', '$0 memory spend --sessions --group-by day'],
      ['What each branch cost', '$0 memory spend --sessions --group-by branch'],
    ],
  });

  groupBy = Option.String('--group-by', { description: 'agent (the default), purpose, day, model or branch' });
  sessions = Option.Boolean('--sessions', false, {
    description: "Add this project's conversations, from their transcripts",
  });

  async execute(): Promise<void> {
    const groupBy = oneOf('--group-by', this.groupBy, SPEND_GROUPINGS);
    this.print(await reportSpend(this.project(), { groupBy, sessions: this.sessions }), renderSpend);
  }
}
