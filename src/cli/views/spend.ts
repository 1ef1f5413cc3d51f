import type { SpendReport, SpendTotal } from '../../run/index.ts';
import { plural } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';
import { formatCost, formatCount } from './run.ts';

const BAR_WIDTH = 12;

function figuresOf(total: SpendTotal): string[] {
  const { conversationsWithoutTokens: uncounted, callsWithoutCost } = total;
  const calls = total.calls === 0 && uncounted > 0 ? null : total.calls;
  const counts = [calls, total.inputTokens, total.outputTokens, total.cacheReadTokens, total.cacheWriteTokens];
  return [...counts.map(formatCount), formatCost({ ...total, callsWithoutCost: callsWithoutCost + uncounted })];
}

export function renderSpend({ groupBy, sessions, groups, total }: SpendReport): string {
  if (groups.length === 0) {
    return sessions
      ? 'This project has no model call and no conversation yet.'
      : 'mixai has made no model call in this project. --sessions adds your own conversations.';
  }
  const titles = ['Calls', 'Input', 'Output', 'Cache read', 'Cache write', 'Cost'];
  const figures = [titles, ...groups.map(figuresOf), figuresOf(total)];
  const alignRight = (row: string[]): string[] =>
    row.map((cell, column) => cell.padStart(Math.max(...figures.map((other) => other[column]?.length ?? 0))));
  const most = Math.max(1, ...groups.map(({ totalTokens }) => totalTokens ?? 0));
  const bar = (tokens: number | null): string =>
    paint('cyan', '█'.repeat(Math.ceil(((tokens ?? 0) / most) * BAR_WIDTH)));
  const rows = [
    [groupBy.replace(/^./, (letter) => letter.toUpperCase()), ...alignRight(titles)].map((title) =>
      paint('dim', title),
    ),
    ...groups.map((group) => [group.key, ...alignRight(figuresOf(group)), bar(group.totalTokens)]),
    ['Total', ...alignRight(figuresOf(total))].map((cell) => paint('bold', cell)),
  ];
  const unknown = [
    total.callsWithoutTokens > 0 && `the tokens of ${plural(total.callsWithoutTokens, 'call')}`,
    total.callsWithoutCost > 0 && `the cost of ${plural(total.callsWithoutCost, 'call')}`,
    total.conversationsWithoutTokens > 0 && `all of ${plural(total.conversationsWithoutTokens, 'conversation')}`,
  ].filter(Boolean);
  return `${table(rows)}${unknown.length > 0 ? `\n\nNot reported, so left out: ${unknown.join(', and ')}.` : ''}`;
}
