import { Command, Option } from 'clipanion';
import { briefWithTask } from '../../tasks/index.ts';
import { MixaiCommand } from '../command.ts';
import { wholeNumber } from '../options.ts';

export class BriefCommand extends MixaiCommand {
  static override paths = [['brief']];
  static override usage = Command.Usage({
    description: 'Print the objective, git state and relevant memory',
    examples: [['For a new task', '$0 brief --objective "Add gift cards" --max-chars 3000']],
  });

  objective = Option.String('--objective', {
    description: "The task; by default, that of this branch's latest handoff",
  });
  maxChars = Option.String('--max-chars', { description: 'The budget; by default the setting brief.maxChars' });

  async execute(): Promise<void> {
    const brief = await briefWithTask(this.project(), {
      objective: this.objective,
      maxChars: wholeNumber('--max-chars', this.maxChars),
    });
    this.print(brief, ({ text }) => text);
  }
}
