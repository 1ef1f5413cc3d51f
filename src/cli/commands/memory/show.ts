import { Command, Option } from 'clipanion';
import { show } from '../../../history/index.ts';
import { renderRecord } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';

export class MemoryShowCommand extends MixaiCommand {
  static override paths = [['memory', 'show']];
  static override usage = Command.Usage({
    description: 'Print a search hit whole',
    examples: [['By the end of its id', '$0 memory show k3x9']],
  });

  ids = Option.Rest({ name: 'ID', required: 1 });

  async execute(): Promise<void> {
    const records = await show(this.project(), this.ids);
    this.print(records.length === 1 ? records[0] : { records }, () => records.map(renderRecord).join('\n\n---\n\n'));
  }
}
