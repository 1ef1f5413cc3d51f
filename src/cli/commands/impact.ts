import { Command, Option } from 'clipanion';
import { impact, renderImpactWithHistory } from '../../history/index.ts';
import { MixaiCommand } from '../command.ts';
import { wholeNumber } from '../options.ts';

export class ImpactCommand extends MixaiCommand {
  static override paths = [['impact']];
  static override usage = Command.Usage({
    description: 'List the memory and conversations behind some code',
    examples: [
      ['A file or a folder', '$0 impact src/discount.js'],
      ['Why is this line here?', '$0 impact src/discount.js:42'],
      ['A function, wherever it is', '$0 impact applyDiscount'],
    ],
  });

  limit = Option.String('--limit', { description: 'How many at most; by default, 20 records and 5 conversations' });
  target = Option.String({ name: 'PATH[:LINE]|SYMBOL' });

  async execute(): Promise<void> {
    const request = { target: this.target, limit: wholeNumber('--limit', this.limit) };
    this.print(await impact(this.project(), request), renderImpactWithHistory);
  }
}
