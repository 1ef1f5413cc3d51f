import { STORE_FOLDER } from '../../project/index.ts';
import { joinParagraphs, limitList, plural } from '../../util/index.ts';
import { KINDS, nounOf } from './item.ts';
import { describeLeftBehind } from './left-behind.ts';
import type { ScannedItem, ScanResult } from './scan.ts';
import type { SyncResult } from './sync.ts';

const ON_REQUEST = { described: 'when the model asks', manual: 'when the user asks' };

function section(heading: string, lines: string[], limit: number): string[] {
  const shown = limitList(lines, limit, (count) => `and ${count} more, which "mixai workspace" lists`);
  return lines.length > 0 ? [[heading, ...shown].join('\n  ')] : [];
}

function findings({ conflicts, leftBehind, warnings }: Omit<SyncResult, 'changes'>, limit: number): string[] {
  return [
    ...section(
      `${plural(conflicts.length, 'conflict')}, left to you:`,
      conflicts.map(({ message }) => message),
      limit,
    ),
    ...section('Left behind:', describeLeftBehind(leftBehind, limit), limit),
    ...section('Warnings:', warnings, limit),
  ];
}

function describeScanned(
  { name, path, agents, activation = 'always', globs = [], decision, copyOf, edited }: ScannedItem,
  width: number,
): string {
  const when =
    activation === 'always' ? '' : activation === 'files' ? `for ${globs.join(', ')}` : ON_REQUEST[activation];
  const origin = copyOf ? `${edited ? 'edited copy' : 'copy'} of ${copyOf}` : '';
  return `${name.padEnd(width)}  ${path}  (${[agents.join(', '), when, decision, origin].filter(Boolean).join('; ')})`;
}

export function renderScan({ items, ...rest }: ScanResult, limit = Number.POSITIVE_INFINITY): string {
  const width = Math.min(24, Math.max(0, ...items.map(({ name }) => name.length)));
  const lists = KINDS.flatMap((kind) => {
    const own = items.filter((item) => item.kind === kind).sort((a, b) => a.name.localeCompare(b.name, 'en'));
    return section(
      `${plural(own.length, nounOf(kind))}:`,
      own.map((item) => describeScanned(item, width)),
      limit,
    );
  });
  const nothing = items.length === 0 ? ['No agent has any set-up in this project.'] : [];
  return [...nothing, ...lists, ...findings(rest, limit)].join('\n\n');
}

export function renderSync(
  result: SyncResult & { diff?: string },
  isDone: boolean,
  limit = Number.POSITIVE_INFINITY,
): string {
  const { changes, diff } = result;
  const folder = `${STORE_FOLDER}/synced/`;
  const files = changes.filter(({ path }) => !path.startsWith(folder));
  const recorded = changes.length - files.length;
  const lines = [
    ...files.map(({ path, action }) => `${isDone ? `${action}d` : action}  ${path}`),
    ...(recorded > 0 ? [`and ${plural(recorded, 'record')} in ${folder}, by which copies follow their sources`] : []),
  ];
  const [changed] = section(isDone ? 'Changed:' : 'Would change:', lines, limit);
  return joinParagraphs([diff, changed ?? 'No file needs a change.', ...findings(result, limit)]);
}
