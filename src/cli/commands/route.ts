import { Command, Option } from 'clipanion';
import { renderRoute, routeTask } from '../../memory/index.ts';
import { MixaiCommand } from '../command.ts';

export class RouteCommand extends MixaiCommand {
  static override paths = [['route']];
  static override usage = Command.Usage({
    description: 'List what to read for a task',
    examples: [['Before starting', '$0 route "Add a CSV export to the orders page"']],
  });

  words = Option.Rest({ name: 'TASK' });

  async execute(): Promise<void> {
    this.print(routeTask(this.project(), this.words.join(' ')), renderRoute);
  }
}
