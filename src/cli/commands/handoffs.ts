import { Command, Option } from 'clipanion';
import { listHandoffs, showHandoff } from '../../handoff/index.ts';
import { MixaiCommand } from '../command.ts';
import { wholeNumber } from '../options.ts';
import { paint, table } from '../terminal.ts';
import { timeAgo } from '../views/time.ts';

const DEFAULT_LIMIT = 20;

export class HandoffsCommand extends MixaiCommand {
  static override paths = [['handoffs']];
  static override usage = Command.Usage({
    description: 'List handoffs, or print one',
    examples: [['Print one, by the end of its id', '$0 handoffs k3x9']],
  });

  limit = Option.String('--limit', { description: `How many; ${DEFAULT_LIMIT} by default` });
  id = Option.String({ name: 'ID', required: false });

  async execute(): Promise<void> {
    const project = this.project();
    if (this.id) return this.print(showHandoff(project, this.id), ({ body }) => body);
    const result = listHandoffs(project, wholeNumber('--limit', this.limit) ?? DEFAULT_LIMIT);
    this.print(result, ({ handoffs }) =>
      table(
        handoffs.map(({ id, branch = '-', by = '-', date, fork, shared }) => [
          id,
          fork ? `${branch} (fork)` : branch,
          by,
          shared ? 'shared' : 'private',
          paint('dim', timeAgo(date, project.host.now())),
        ]),
      ),
    );
    const hidden = result.total - result.handoffs.length;
    if (hidden > 0) this.say(`${hidden} more: raise --limit.`);
    if (result.total === 0) this.say('There is no handoff yet. "mixai export" writes one.');
  }
}
