import type { SpendReport, SpendTotal } from '../../run/index.ts';
import { joinLines, plural } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';
import { formatCost, formatCount } from './run.ts';

const BAR_WIDTH = 12;

function figuresOf(total: SpendTotal): string[] {
  const { conversationsWithoutTokens: uncounted, estimatedCostUsd: costUsd, callsWithoutEstimate } = total;
  const calls = total.calls === 0 && uncounted > 0 ? null : total.calls;
  const counts = [calls, total.inputTokens, total.outputTokens, total.cacheReadTokens, total.cacheWriteTokens];
  return [...counts.map(formatCount), formatCost({ costUsd, callsWithoutCost: callsWithoutEstimate + uncounted })];
}

export function renderSpend({ groupBy, sessions, groups, total, prices }: SpendReport): string {
  if (groups.length === 0) {
    return sessions
      ? 'This project has no model call and no conversation yet.'
      : 'mixai has made no model call in this project. --sessions adds your own conversations.';
  }
  const titles = ['Calls', 'Input', 'Output', 'Cache read', 'Cache write', 'Est. cost'];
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
  const unpriced = total.callsWithoutEstimate - total.callsWithoutTokens;
  const unknown = [
    total.callsWithoutTokens > 0 && `the tokens and cost of ${plural(total.callsWithoutTokens, 'call')}`,
    total.conversationsWithoutTokens > 0 && `all of ${plural(total.conversationsWithoutTokens, 'conversation')}`,
  ].filter(Boolean);
  const isNamed = total.unpricedModels.some((model) => model !== 'unknown');
  const notes = joinLines([
    `An estimate, from what agents report and list prices of ${prices.date}. A subscription is billed otherwise.`,
    unpriced > 0 &&
      `No price, so left out: the cost of ${plural(unpriced, 'call')} (model ${total.unpricedModels.join(', ')}).`,
    isNamed && 'To give one: mixai config set prices.MODEL.input DOLLARS, and so for output, cacheRead and cacheWrite.',
    unknown.length > 0 && `Not reported, so left out: ${unknown.join(', and ')}.`,
    !sessions && "These are mixai's own calls. --sessions adds your conversations.",
  ]);
  return `${table(rows)}\n\n${notes}`;
}
