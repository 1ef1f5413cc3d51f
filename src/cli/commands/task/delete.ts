import { Command, Option } from 'clipanion';
import { deleteTask, selectTask } from '../../../tasks/index.ts';
import { UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { askYesNo } from '../../prompts.ts';
import { isInteractive } from '../../terminal.ts';

export class TaskDeleteCommand extends MixaiCommand {
  static override paths = [['task', 'delete']];
  static override usage = Command.Usage({
    description: 'Delete a task for good',
    examples: [['Without being asked', '$0 task delete k3x9 --yes']],
  });

  id = Option.String({ name: 'ID' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask first' });

  async execute(): Promise<void> {
    const project = this.project();
    const { id, title } = selectTask(project, this.id);
    if (!this.yes && !isInteractive())
      throw new UserError(`Deleting "${title}" cannot be undone.`, 'Add --yes to go ahead.');
    if (!this.yes && !(await askYesNo(`Delete "${title}" with all its progress?`))) return;
    this.print(deleteTask(project, id), () => `Deleted the task ${id}: ${title}`);
  }
}
