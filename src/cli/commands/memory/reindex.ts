import { Command } from 'clipanion';
import { reindexMemory, renderReindexing } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';

export class MemoryReindexCommand extends MixaiCommand {
  static override paths = [['memory', 'reindex']];
  static override usage = Command.Usage({
    description: 'Rebuild the search cache and proposals',
    examples: [['After pulling an embedding model', '$0 memory reindex']],
  });

  async execute(): Promise<void> {
    this.print(await reindexMemory(this.project()), renderReindexing);
  }
}
