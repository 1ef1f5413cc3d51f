import { Command, Option } from 'clipanion';
import { renderGraph, renderMermaid, viewGraph } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';
import { oneOf } from '../../options.ts';

const DEFAULT_LIMIT = 100;

export class MemoryGraphCommand extends MixaiCommand {
  static override paths = [['memory', 'graph']];
  static override usage = Command.Usage({
    description: 'Print the knowledge graph',
    examples: [
      ['Every entity and relation', '$0 memory graph'],
      ['One entity and its neighbours, as a diagram', '$0 memory graph auth-service --format mermaid'],
    ],
  });

  names = Option.Rest({ name: 'NAME' });
  search = Option.String('--search', { description: 'Only entities with this text in a name, type or observation' });
  format = Option.String('--format', { description: 'text, json or mermaid' });
  limit = Option.String('--limit', { description: `The most entities to print (${DEFAULT_LIMIT}; all as JSON)` });

  async execute(): Promise<void> {
    const format = oneOf('--format', this.format, ['text', 'json', 'mermaid']);
    this.json ||= format === 'json';
    const limit = this.listLimit(this.limit, DEFAULT_LIMIT);
    const { names, search } = this;
    const view = viewGraph(this.project(), { names, search, limit });
    this.print(view, format === 'mermaid' ? renderMermaid : () => renderGraph(view, { whole: names.length > 0 }));
    if (this.json || view.entities.length + view.relations.length > 0) return;
    this.say(
      search === undefined
        ? 'The graph is empty. Add markdown files to .mixai/entities/, or run "mixai import server-memory FILE".'
        : `No entity mentions "${search}".`,
    );
  }
}
