import { findAgent } from '../../agents/index.ts';
import { describeEnding, type Exported, type NativeOutcome } from '../../handoff/index.ts';
import { clip, clockTime, oneLine, plural } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';

export function renderCheckpoint(result: Exported, now: Date, native?: NativeOutcome): string {
  const { openTodos, filesTouched, failingChecks, records } = result;
  const state = [
    plural(filesTouched.length, 'file changed', 'files changed'),
    openTodos.length > 0 && plural(openTodos.length, 'open todo'),
    failingChecks[0] && `${clip(oneLine(failingChecks[0]), 40)} fails`,
  ];
  const rows = [
    ['Objective', result.title],
    ['From', describeSource(result, now)],
    ['State', state.filter(Boolean).join(', ')],
    ...records.map(({ type, title }, index) => [index === 0 ? 'Proposed' : '', `${type}: ${title}`]),
    ...(records.length > 0 ? [['', 'To accept or reject: mixai memory review']] : []),
    ['Handoff', `${result.path} (${result.created ? `about ${result.tokens} tokens` : 'nothing new since'})`],
    ...(native?.resumed ? [['Conversation', describeReplay(native)]] : []),
  ];
  return table(rows.map(([label = '', value = '']) => [paint('dim', label), value]));
}

function describeSource({ from, task, unread, endedBy, resetsAt }: Exported, now: Date): string {
  if (task) return `the task ${task}`;
  if (unread) return 'git state and memory, with no conversation';
  const reset = resetsAt && new Date(resetsAt) > now ? `, until ${clockTime(resetsAt, now)}` : '';
  return `${findAgent(from)?.name ?? from}, which ${describeEnding(endedBy)}${reset}`;
}

function describeReplay({ turns, folded, leftOut, session }: NativeOutcome & { resumed: true }): string {
  const cuts = [folded > 0 && `${folded} folded`, leftOut > 0 && `${leftOut} older left out`].filter(Boolean);
  return `${plural(turns, 'turn')}${cuts.length > 0 ? ` (${cuts.join(', ')})` : ''}${session ? `, as ${session}` : ''}`;
}
