import { Command } from 'clipanion';
import { memoryStats, renderStats } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';

export class MemoryStatsCommand extends MixaiCommand {
  static override paths = [['memory', 'stats']];
  static override usage = Command.Usage({
    description: 'Count what memory holds',
    examples: [['Counts and size', '$0 memory stats']],
  });

  async execute(): Promise<void> {
    this.print(memoryStats(this.project()), renderStats);
  }
}
