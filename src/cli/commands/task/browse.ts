import { Command, Option } from 'clipanion';
import { listTasks, renderTask, renderTaskList, showTask, TASK_STATUSES } from '../../../tasks/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';

const DEFAULT_LIMIT = 30;

export class TaskShowCommand extends MixaiCommand {
  static override paths = [['task', 'show']];
  static override usage = Command.Usage({
    description: "Show a task's history",
    details: "Without ID, it takes this branch's task, else the one last updated.",
    examples: [['By the end of its id', '$0 task show k3x9']],
  });

  id = Option.String({ name: 'ID', required: false });
  handoff = Option.Boolean('--handoff', false, { description: 'Also print the handoff that it would give' });
  limit = Option.String('--limit', { description: 'Show only this many of the latest entries' });

  async execute(): Promise<void> {
    const options = { withHandoff: this.handoff, limit: wholeNumber('--limit', this.limit) };
    this.print(await showTask(this.project(), this.id, options), renderTask);
  }
}

export class TaskListCommand extends MixaiCommand {
  static override paths = [['task', 'list']];
  static override usage = Command.Usage({
    description: 'List tasks',
    examples: [['What waits, in any project', '$0 task list --status blocked --all-projects']],
  });

  words = Option.Rest({ name: 'WORDS' });
  status = Option.String('--status', { description: `Only with this status: ${TASK_STATUSES.join(', ')}` });
  allProjects = Option.Boolean('--all-projects', false, { description: 'Also your other projects that have tasks' });
  limit = Option.String('--limit', { description: `The most tasks to list (${DEFAULT_LIMIT}; all as JSON)` });

  async execute(): Promise<void> {
    const project = this.project();
    const limit = this.listLimit(this.limit, DEFAULT_LIMIT);
    const filters = { status: this.status, query: this.words.join(' '), allProjects: this.allProjects, limit };
    this.print(listTasks({ host: project.host, project }, filters), renderTaskList);
  }
}
