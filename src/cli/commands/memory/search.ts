import { Command, Option } from 'clipanion';
import { search } from '../../../history/index.ts';
import { wholeNumber } from '../../options.ts';
import { renderSearchInColour } from '../../views/search.ts';
import { FilteredCommand } from './filtered.ts';

export class MemorySearchCommand extends FilteredCommand {
  static override paths = [['memory', 'search']];
  static override usage = Command.Usage({
    description: 'Search memory, handoffs and past conversations',
    details:
      'Ask in your own words. It covers every agent that worked in this project. To read a hit whole: mixai memory show ID',
    examples: [
      ['Ask a question', '$0 search "why did we choose Postgres?"'],
      ['Recent gotchas in one folder', '$0 search timeout --type gotcha --file src/api --since 30d'],
    ],
  });

  limit = Option.String('--limit', { description: 'The most hits to give; 10 by default' });
  maxTokens = Option.String('--max-tokens', { description: 'Leave out the hits that do not fit this budget' });
  allProjects = Option.Boolean('--all-projects', false, { description: "Also other projects' conversations" });
  phrasings = Option.Array('--or', { description: 'The same question in other words; repeatable' });
  words = Option.Rest({ name: 'QUERY', required: 1 });

  async execute(): Promise<void> {
    const result = await search(
      this.project(),
      {
        ...this.filters(),
        query: this.words.join(' '),
        phrasings: this.phrasings,
        limit: wholeNumber('--limit', this.limit),
        maxTokens: wholeNumber('--max-tokens', this.maxTokens),
      },
      { allProjects: this.allProjects },
    );
    this.print(result, renderSearchInColour);
    const [best] = result.hits;
    if (best && process.stdout.isTTY && !this.json) this.say(`\nTo read one: mixai memory show ${best.id}`);
  }
}
