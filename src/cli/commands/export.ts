import { Command } from 'clipanion';
import { exportConversation } from '../../handoff/index.ts';
import { renderCheckpoint } from '../views/checkpoint.ts';
import { CheckpointCommand } from './checkpoint-command.ts';

export class ExportCommand extends CheckpointCommand {
  static override paths = [['export']];
  static override usage = Command.Usage({
    description: 'Write a handoff, and start nothing',
    examples: [
      ["From this branch's latest conversation", '$0 export'],
      [
        'For a teammate, with the uncommitted changes',
        '$0 export --from claude --share --note "The flaky test is not ours"',
      ],
    ],
  });

  async execute(): Promise<void> {
    const project = this.project();
    const checkpoint = await exportConversation(project, this.exportOptions());
    const result = await this.withSharing(project, checkpoint.result, checkpoint.workplace);
    this.print(result, () => renderCheckpoint(result, project.host.now()));
  }
}
