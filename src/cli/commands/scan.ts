import { Command } from 'clipanion';
import { renderScan, scanProject } from '../../scaffold/index.ts';
import { MixaiCommand } from '../command.ts';

export class ScanCommand extends MixaiCommand {
  static override paths = [['scan']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: "Print the project's stack, commands and layout",
    examples: [['For a script or an agent', '$0 scan --json']],
  });

  async execute(): Promise<void> {
    this.print(await scanProject(this.project()), renderScan);
  }
}
