import { Command, Option } from 'clipanion';
import { addPattern } from '../../scaffold/index.ts';
import { MixaiCommand } from '../command.ts';

export class PatternAddCommand extends MixaiCommand {
  static override paths = [['pattern', 'add']];
  static override usage = Command.Usage({
    description: 'Start a guide to a recurring job',
    examples: [['With its purpose', '$0 pattern add add-endpoint --description "Adding an HTTP route"']],
  });

  name = Option.String({ name: 'NAME' });
  description = Option.String('--description', { description: 'When to use it' });
  triggers = Option.Array('--trigger', { description: 'Words in a task that call for it; repeatable' });

  async execute(): Promise<void> {
    const { name, description, triggers } = this;
    const added = addPattern(this.project(), { name, description, triggers });
    this.print(added, ({ path }) => `Created ${path} and listed it in the index. Fill it in.`);
  }
}
