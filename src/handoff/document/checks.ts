import { codeBlock, inlineCode, unquoteBlock } from '../../markdown/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, oneLine } from '../../util/index.ts';
import { type Check, isStandingFailure } from '../extract/check.ts';
import { andMore, type Part, ranked } from './budget.ts';

const MAX_FAILURES = 4;
const MAX_OTHERS = 5;
const OUTDATED = ' Files were edited after this run.';
const EXCUSE = ' Said of it: ';
const OUTCOMES: Record<Check['outcome'], string> = {
  passed: 'Passed',
  failed: '**Failed**',
  unknown: 'No result',
};
const DOUBTS: Record<NonNullable<Check['doubt']>, string> = {
  unstarted: ' It could not start.',
  rerun: ' An earlier run failed.',
  preexisting: ' It also failed with the changes stashed.',
  overtaken: ' Related tests passed later.',
  earlier: ' It ran for an earlier request.',
};

export const codeSpanIn = (text: string): string | undefined => /(`+) ?(.*?) ?\1(?!`)/.exec(text.slice(0, 2000))?.[2];

/** A long line keeps its end, where the check usually is. Here-documents lose their text. */
function shown(command: string): string {
  const withoutDocuments = redact(command).replace(
    /(<<-? ?['"]?(\w+)\b.{0,200})(?:\n[\s\S]*?(?:\n\t*\2$|(?![\s\S])))/gm,
    '$1',
  );
  const line = oneLine(
    withoutDocuments
      .replaceAll('\\\n', '')
      .trim()
      .replace(/(?<![&|;])\n+/g, '; '),
  );
  return inlineCode(line.length > 200 ? `${line.slice(0, 50)}…${line.slice(-149)}` : line);
}

function describe(check: Check): string {
  const { command, outcome, exitCode, excerpt, isOutdated, excuse, doubt } = check;
  const notes = `${isOutdated && outcome !== 'unknown' ? OUTDATED : ''}${doubt ? DOUBTS[doubt] : ''}${excuse ? `${EXCUSE}"${clip(oneLine(excuse), 300)}"` : ''}`;
  const line = `- ${OUTCOMES[outcome]}${exitCode ? ` (exit ${exitCode})` : ''}: ${shown(command)}.${notes}`;
  const hasExcerpt = excerpt && (isStandingFailure(check) || doubt === 'unstarted');
  return hasExcerpt ? `${line}\n${codeBlock(excerpt).replace(/^/gm, '  ')}` : line;
}

export function checksPart(checks: Check[]): Part {
  const failures = checks.filter(isStandingFailure);
  const others = checks.filter((check) => !isStandingFailure(check)).slice(0, MAX_OTHERS);
  // Every standing failure is named, since the next handoff takes them from this one.
  const failed = failures.map((check, at) => describe(at < MAX_FAILURES ? check : { ...check, excerpt: '' }));
  return {
    items: [...ranked(failed, 'first', 0, 1.5), ...ranked(others.map(describe), 'first', 1.5, 0.5)],
    more: andMore,
  };
}

/** The "Next steps" line for a check that still fails. It is not an instruction, as nobody may have asked for a fix. */
export function stepForChecks(checks: Check[]): string | undefined {
  const failing = checks.find(isStandingFailure);
  return (
    failing &&
    `- ${shown(failing.command)} failed on its last run${failing.isOutdated ? ', before the last edits' : ''}.`
  );
}

const keyWhere = <Key extends string>(texts: Record<Key, string>, fits: (text: string) => boolean): Key | undefined =>
  (Object.keys(texts) as Key[]).find((key) => fits(texts[key]));

export function parseCheck(item: string): Check[] {
  const [first = '', ...rest] = item.split('\n');
  const [line = '', quoted] = first.split(EXCUSE);
  const command = codeSpanIn(line);
  const outcome = keyWhere(OUTCOMES, (text) => line.startsWith(text));
  if (!command || !outcome) return [];
  return [
    {
      command,
      outcome,
      exitCode: Number(/^[^`]*\(exit (-?\d+)\)/.exec(line)?.[1]) || undefined,
      excerpt: unquoteBlock(rest.join('\n')) ?? '',
      isOutdated: line.includes(OUTDATED),
      excuse: quoted?.slice(1, -1),
      doubt: keyWhere(DOUBTS, (text) => line.endsWith(text)),
    },
  ];
}
