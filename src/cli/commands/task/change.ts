import { Command, Option } from 'clipanion';
import {
  addProgress,
  completeTask,
  renderSavedTask,
  startTask,
  TASK_STATUSES,
  type TaskChange,
  taskIds,
  updateTask,
} from '../../../tasks/index.ts';
import { MixaiCommand } from '../../command.ts';
import { typedOrPiped } from '../../stdin.ts';

/** The flags that add to a task. */
abstract class AddingCommand extends MixaiCommand {
  notes = Option.Array('--note', { description: 'Something that the next agent should know; repeatable' });
  decisions = Option.Array('--decision', { description: 'A choice that was made, with its reason; repeatable' });
  files = Option.Array('--file', { description: 'A file that the work changes; repeatable' });
  agent = Option.String('--agent', { description: 'Who did it' });

  protected change(): TaskChange {
    return { notes: this.notes?.join('\n\n'), decisions: this.decisions, files: this.files, by: this.agent };
  }
}

/** Adds the flags that set a task's current state. */
abstract class SteeringCommand extends AddingCommand {
  title = Option.String('--title', { description: 'A short name; by default the first line of the goal' });
  status = Option.String('--status', { description: `One of: ${TASK_STATUSES.join(', ')}` });
  step = Option.String('--step', { description: 'What is being done now; "" clears it' });
  next = Option.Array('--next', {
    description: 'A next step; repeatable. They replace the old ones, and "" clears them',
  });

  protected override change(): TaskChange {
    return { ...super.change(), title: this.title, status: this.status, currentStep: this.step, nextSteps: this.next };
  }
}

export class TaskStartCommand extends SteeringCommand {
  static override paths = [['task', 'start']];
  static override usage = Command.Usage({
    description: 'Start a task',
    details: 'Without GOAL, or with -, it reads stdin.',
    examples: [['With a plan', '$0 task start "Add sign-in with GitHub" --next "Add the callback" --next "Test it"']],
  });

  words = Option.Rest({ name: 'GOAL' });

  async execute(): Promise<void> {
    this.print(startTask(this.project(), { ...this.change(), goal: await typedOrPiped(this.words) }), renderSavedTask);
  }
}

export class TaskProgressCommand extends SteeringCommand {
  static override paths = [['task', 'progress']];
  static override usage = Command.Usage({
    description: "Record progress on this branch's task",
    details: "Without TEXT, or with -, it reads stdin. A task's id before TEXT does the same as --task.",
    examples: [['After a step', '$0 task progress "The callback works" --file src/auth.ts --step "Store the token"']],
  });

  task = Option.String('--task', { description: "The task's id, or a unique start or end of it" });
  words = Option.Rest({ name: 'TEXT' });

  async execute(): Promise<void> {
    const project = this.project();
    const [first = '', ...rest] = this.words;
    const isId = /^\d{4}-\d\d-\d\d-\S+$/.test(first) || taskIds(project).some((id) => id.split('-').at(-1) === first);
    const startsWithId = this.task === undefined && rest.length > 0 && isId;
    const text = await typedOrPiped(startsWithId ? rest : this.words);
    this.print(
      await addProgress(project, startsWithId ? first : this.task, { ...this.change(), text }),
      renderSavedTask,
    );
  }
}

export class TaskUpdateCommand extends SteeringCommand {
  static override paths = [['task', 'update']];
  static override usage = Command.Usage({
    description: 'Change a task',
    details: "Without ID, it takes this branch's task.",
    examples: [['Say why it waits', '$0 task update --status blocked --text "The OAuth app is not approved yet"']],
  });

  id = Option.String({ name: 'ID', required: false });
  goal = Option.String('--goal', { description: 'A new goal' });
  text = Option.String('--text', { description: 'Progress to add with the change' });

  async execute(): Promise<void> {
    const change = { ...this.change(), goal: this.goal, text: this.text };
    this.print(updateTask(this.project(), this.id, change), renderSavedTask);
  }
}

export class TaskDoneCommand extends AddingCommand {
  static override paths = [['task', 'done']];
  static override usage = Command.Usage({
    description: 'Complete a task',
    details: "Without ID, it takes this branch's task.",
    examples: [['With a last word', '$0 task done --text "Merged; tokens are kept in the session"']],
  });

  id = Option.String({ name: 'ID', required: false });
  text = Option.String('--text', { description: 'How it ended' });

  async execute(): Promise<void> {
    this.print(completeTask(this.project(), this.id, { ...this.change(), text: this.text }), renderSavedTask);
  }
}
