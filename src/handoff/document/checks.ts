import { codeBlock, inlineCode, unquoteBlock } from '../../markdown/index.ts';
import { clip } from '../../project/index.ts';
import type { Check } from '../digest/checks.ts';
import { type Part, ranked } from './budget.ts';

const OUTDATED = ' Files were edited after this run.';
const OUTCOMES: Record<Check['outcome'], string> = {
  passed: 'Passed',
  failed: '**Failed**',
  unknown: 'No result',
};

export const codeSpanIn = (text: string): string | undefined => /(`+) ?(.*?) ?\1(?!`)/.exec(text.slice(0, 2000))?.[2];

export function checksPart(checks: Check[]): Part {
  const describe = ({ command, outcome, exitCode, excerpt, isOutdated }: Check): string => {
    const line = `- ${OUTCOMES[outcome]}${exitCode ? ` (exit ${exitCode})` : ''}: ${inlineCode(clip(command, 200))}.${isOutdated ? OUTDATED : ''}`;
    return excerpt ? `${line}\n${codeBlock(excerpt).replace(/^/gm, '  ')}` : line;
  };
  const failed = checks.filter(({ outcome }) => outcome === 'failed').map(describe);
  const others = checks.filter(({ outcome }) => outcome !== 'failed').map(describe);
  return {
    items: [...ranked(failed, 'first', 0, 1.5), ...ranked(others, 'first', 1.5, 0.5)],
    more: (count) => `…and ${count} more.`,
  };
}

/** The line of "Next steps" for a check that still fails. */
export function stepForChecks(checks: Check[]): string | undefined {
  const failing = checks.find(({ outcome }) => outcome === 'failed');
  const command = inlineCode(clip(failing?.command ?? '', 160));
  return (
    failing &&
    (failing.isOutdated ? `- Run ${command} again: it failed before the last edits.` : `- Make ${command} pass.`)
  );
}

export function parseCheck(item: string): Check[] {
  const [line = '', ...rest] = item.split('\n');
  const command = codeSpanIn(line);
  const outcome = (Object.keys(OUTCOMES) as Check['outcome'][]).find((key) => line.startsWith(OUTCOMES[key]));
  if (!command || !outcome) return [];
  const exitCode = Number(/^[^`]*\(exit (-?\d+)\)/.exec(line)?.[1]) || undefined;
  return [
    { command, outcome, exitCode, excerpt: unquoteBlock(rest.join('\n')) ?? '', isOutdated: line.endsWith(OUTDATED) },
  ];
}
