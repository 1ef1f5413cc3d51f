import { styleText } from 'node:util';
import { asUserError, errorCode, stripControls, UserError } from '../util/index.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Styles a piece of text, or leaves it plain where colour is off. */
export type Paint = (style: Style, text: string) => string;

// Styles travel as private-use marks until the text has been stripped of escapes, so only ours reach the terminal.
const STYLED = /\u{F0000}(bold|dim|red|green|yellow|cyan):([^\u{F0000}\u{F0001}]*)\u{F0001}/gu;

export const paint: Paint = (style, text) => `\u{F0000}${style}:${text}\u{F0001}`;

function hasColour(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

// What a CI runner obeys in a step's output: GitHub's commands at the start of a line, and the older form anywhere.
const RUNNER_COMMAND =
  /^([^\S\n]*)(?=::(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|remove|set|save|stop)-[a-z-]+)(?: |::))/gim;
const BRACKETED_COMMAND = /##(?=(?:vso)?\[)/gi;

/**
 * Prints text for a person. It may come from any file, so its escapes and control characters are dropped,
 * and the commands that a CI runner would obey are escaped, unless the text `isForRunner`.
 */
export function writeLine(stream: NodeJS.WriteStream, text: string, { isForRunner = false } = {}): void {
  const colour = hasColour(stream);
  const styled = stripControls(text).replace(STYLED, (_, style: Style, content: string) =>
    colour ? styleText(style, content, { validateStream: false } as never) : content,
  );
  const shown = isForRunner ? styled : styled.replace(RUNNER_COMMAND, '$1\\').replace(BRACKETED_COMMAND, '## ');
  stream.write(shown.endsWith('\n') ? shown : `${shown}\n`);
}

/** Matches characters that `JSON.stringify` leaves alone, and that a terminal or a CI runner would act on. */
const ACTIVE_IN_JSON = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/gi;

/** Prints a value as JSON that is safe to show, and parses to the same value. */
export function writeJson(stream: NodeJS.WriteStream, value: unknown, indent?: number): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  stream.write(`${(JSON.stringify(value, null, indent) ?? 'null').replace(ACTIVE_IN_JSON, escaped)}\n`);
}

const BAR_CELLS = 24;

/** A bar on a terminal, cleared when the job ends. Elsewhere, one line as it starts. */
export function showProgress(job: string, share: number): void {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === 'dumb') {
    if (share === 0) writeLine(stderr, `${job}…`);
    return;
  }
  const bar = '█'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '░');
  const line = `${job} ${bar} ${String(Math.round(share * 100)).padStart(3)}%`;
  stderr.write(share < 1 ? `\r${line}` : `\r${' '.repeat(line.length)}\r`);
}

/** A prompt throws this at Esc or Ctrl-C, which ends the command there. */
export class Cancelled extends Error {}

/** True when a person can answer a prompt. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** A relay lends the terminal to its agents, so all three streams must be a terminal. */
export function requireTerminalForRelay(wantsJson: boolean): void {
  if (isInteractive() && process.stdout.isTTY && !wantsJson) return;
  throw new UserError(
    wantsJson ? 'A relay is interactive, and has no JSON to print.' : 'A relay needs a terminal.',
    'To pass a task from agent to agent without one, run: mixai run "TASK" --write',
  );
}

/**
 * `mixai … | head` is no error, but an answer that a full disk refuses is one.
 * The command still finishes either way, so its writes are whole.
 */
export function handleOutputErrors(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') return;
    const known = asUserError(Object.assign(error, { path: 'the output' }));
    writeLine(process.stderr, `mixai: ${known ? `${known.problem}\n${known.nextStep}` : error.message}`);
    process.once('exit', () => {
      process.exitCode = 2;
    });
  });
}

/** Rows as aligned columns. The last column is not padded. */
export function table(rows: string[][]): string {
  const width = (cell: string): number => cell.replace(STYLED, '$2').length;
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width(cell));
  }
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - width(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
