import { summarize } from '../../drift/index.ts';
import type { Overview } from '../../upkeep/index.ts';
import { clip, oneLine, plural, sum } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';
import { isPresent, paintedReadiness } from './agents.ts';
import { timeAgo } from './time.ts';

const BARS = '▁▂▃▄▅▆▇█';
const GAUGE_CELLS = 20;
const LABEL_COLUMNS = 12;

function sparkline(counts: number[]): string {
  const most = Math.max(...counts);
  return counts.map((count) => (count > 0 ? BARS[Math.ceil((count / most) * (BARS.length - 1))] : BARS[0])).join('');
}

function gauge(drift: NonNullable<Overview['drift']>): string {
  const filled = Math.round((drift.score / 100) * GAUGE_CELLS);
  const colour = drift.score >= 80 ? 'green' : drift.score >= 50 ? 'yellow' : 'red';
  const bar = paint(colour, '█'.repeat(filled)) + paint('dim', '░'.repeat(GAUGE_CELLS - filled));
  return `${bar} ${summarize(drift).replace('drift score ', '')}`;
}

export function renderDashboard(
  { name, branch, drift, heartbeat, handoff, inbox, agents, activity }: Overview,
  now: Date,
  columns: number,
): string {
  const fit = (text: string): string => clip(oneLine(text), Math.max(20, columns - LABEL_COLUMNS));
  const shown = agents.filter(isPresent);
  const agentLines = table(shown.map((status) => [status.name, paintedReadiness(status, now)])).split('\n');
  const total = sum(activity);
  const due = heartbeat?.ok ? 'ok' : 'something is stale or due: mixai heartbeat';
  const sections: [label: string, lines: string[]][] = [
    ['Drift', [drift ? gauge(drift) : 'nothing to check yet']],
    ['Heartbeat', heartbeat ? [due] : []],
    [
      'Handoff',
      handoff
        ? [fit(handoff.title), paint('dim', fit(`${handoff.by ?? 'saved'}, ${timeAgo(handoff.date, now)}`))]
        : ['none on this branch'],
    ],
    ['Inbox', inbox > 0 ? [`${plural(inbox, 'proposal')} to review: mixai memory review`] : []],
    ['Agents', shown.length > 0 ? agentLines : ['none is installed']],
    [
      'Activity',
      [`${paint('cyan', sparkline(activity))} ${plural(total, 'entry', 'entries')} in ${activity.length} days`],
    ],
  ];
  const rows = sections.flatMap(([label, lines]) =>
    lines.map((line, index) => [index === 0 ? paint('dim', label) : '', line]),
  );
  return `${paint('bold', 'mixai')}  ${fit(`${name}${branch ? ` on ${branch}` : ''}`)}\n\n${table(rows)}\n`;
}
