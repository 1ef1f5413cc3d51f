import { Command, Option } from 'clipanion';
import { browseMemory, renderList } from '../../../memory/index.ts';
import { FilteredCommand } from './filtered.ts';

const DEFAULT_LIMIT = 30;

export class MemoryListCommand extends FilteredCommand {
  static override paths = [['memory', 'list']];
  static override usage = Command.Usage({
    description: 'List records, newest first',
    examples: [['This month’s decisions', '$0 memory list --type decision --since 30d']],
  });

  limit = Option.String('--limit', { description: `The most records to list (${DEFAULT_LIMIT}; all as JSON)` });
  includeArchived = Option.Boolean('--include-archived', false, { description: 'Also what compaction moved away' });

  async execute(): Promise<void> {
    const limit = this.listLimit(this.limit, DEFAULT_LIMIT);
    const request = { ...this.filters(), limit, includeArchived: this.includeArchived };
    this.print(browseMemory(this.project(), request), renderList);
  }
}
