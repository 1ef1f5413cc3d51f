import { Command, Option } from 'clipanion';
import { reportSavings, type SavingsReport } from '../../../ledger/index.ts';
import { minuteOf } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';
import { table } from '../../terminal.ts';

const numbers = (...values: number[]): string[] => values.map((value) => value.toLocaleString('en').padStart(9));

function render({ kinds, total, events, method }: SavingsReport): string {
  if (total.count === 0) return 'No estimates yet. Each brief, handoff, search and digest adds one.';
  const totals = [...kinds.filter(({ count }) => count > 0), { ...total, kind: 'total', method: '' }].map((row) => [
    row.kind,
    ...numbers(row.count, row.deliveredTokens, row.sourceTokens, row.savedTokens),
    row.method,
  ]);
  const latest = events.map(({ date, kind, deliveredTokens, sourceTokens }) => [
    `${minuteOf(date)} ${kind}`,
    ...numbers(deliveredTokens, sourceTokens),
  ]);
  const head = (...labels: string[]): string[] => labels.map((label) => label.padStart(9));
  return [
    table([['Estimated tokens', ...head('times', 'delivered', 'source', 'saved')], ...totals]),
    table([['Latest (UTC)', ...head('delivered', 'source')], ...latest]),
    method,
  ].join('\n\n');
}

export class MemorySavingsCommand extends MixaiCommand {
  static override paths = [['memory', 'savings']];
  static override usage = Command.Usage({
    description: 'Estimate the tokens that mixai saved',
    examples: [['With the last 20 answers', '$0 memory savings --limit 20']],
  });

  limit = Option.String('--limit', { description: 'How many of the latest answers to list; 10 by default' });

  async execute(): Promise<void> {
    this.print(reportSavings(this.project(), { limit: wholeNumber('--limit', this.limit) }), render);
  }
}
