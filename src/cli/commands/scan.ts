import { Command } from 'clipanion';
import { renderScan, scanProject } from '../../scaffold/index.ts';
import { MixaiCommand } from '../command.ts';

export class ScanCommand extends MixaiCommand {
  static override paths = [['scan']];
  static override usage = Command.Usage({
    description: "Print the project's stack, commands and layout",
    details:
      'It reads package.json, pnpm-workspace.yaml, pyproject.toml, Pipfile, requirements.txt, go.mod, go.work, Cargo.toml and the names in .env.example. It runs nothing, so setup.py is not read. Versions are as declared, not as locked.',
    examples: [['For a script or an agent', '$0 scan --json']],
  });

  async execute(): Promise<void> {
    this.print(await scanProject(this.project()), renderScan);
  }
}
