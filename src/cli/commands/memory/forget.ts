import { Command, Option } from 'clipanion';
import { forgetRecords, planForgetting, undoForgetting } from '../../../memory/index.ts';
import { UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { askYesNo, unlessCancelled } from '../../prompts.ts';
import { isInteractive } from '../../terminal.ts';

export class MemoryForgetCommand extends MixaiCommand {
  static override paths = [['memory', 'forget']];
  static override usage = Command.Usage({
    category: 'Remember',
    description: 'Remove records; --undo brings them back',
    examples: [
      ['Forget one', '$0 memory forget k3x9'],
      ['Bring it back', '$0 memory forget --undo'],
    ],
  });

  ids = Option.Rest({ name: 'ID' });
  undo = Option.Boolean('--undo', false, { description: 'Bring back what the last forget removed' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask first' });

  execute(): Promise<number> {
    return unlessCancelled(() => this.forget());
  }

  private async forget(): Promise<number> {
    const project = this.project();
    if (this.undo === this.ids.length > 0) {
      throw new UserError('Give either ids or --undo.', '--undo takes back the last forget, and each repeat one more.');
    }
    if (this.undo) {
      this.print(undoForgetting(project), ({ restored }) => restored.map((path) => `Restored ${path}`).join('\n'));
      return 0;
    }
    const forgetting = planForgetting(project, this.ids);
    const titles = forgetting.records.map(({ title }) => `"${title}"`).join(', ');
    // Forgetting can be undone, so a script need not pass --yes.
    if (!this.yes && isInteractive() && !(await askYesNo(`Forget ${titles}?`))) return 0;
    this.print(forgetRecords(project, forgetting), () => `Forgot ${titles}. To undo: mixai memory forget --undo`);
    return 0;
  }
}
