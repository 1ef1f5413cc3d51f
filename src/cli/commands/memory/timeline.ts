import { Command, Option } from 'clipanion';
import { timeline } from '../../../history/index.ts';
import { renderTimeline } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';

export class MemoryTimelineCommand extends MixaiCommand {
  static override paths = [['memory', 'timeline']];
  static override usage = Command.Usage({
    description: 'Show what was saved around a record',
    examples: [['Five on each side', '$0 memory timeline k3x9 --before 5 --after 5']],
  });

  id = Option.String({ name: 'ID' });
  before = Option.String('--before', { description: 'How many earlier entries; 3 by default' });
  after = Option.String('--after', { description: 'How many later entries; 3 by default' });

  async execute(): Promise<void> {
    const depth = { before: wholeNumber('--before', this.before, 0), after: wholeNumber('--after', this.after, 0) };
    this.print(await timeline(this.project(), this.id, depth), renderTimeline);
  }
}
