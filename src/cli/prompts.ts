import { stripControls, UserError } from '../util/index.ts';
import { Cancelled, isInteractive } from './terminal.ts';

interface Choice<T> {
  value: T;
  label: string;
  hint?: string;
}

type Clack = typeof import('@clack/prompts');

async function ask<T>(
  prompt: (clack: Clack, shared: { output: NodeJS.WriteStream }) => Promise<T | symbol>,
): Promise<T> {
  const clack = await import('@clack/prompts');
  const answer = await prompt(clack, { output: process.stderr });
  if (clack.isCancel(answer)) throw new Cancelled();
  return answer as T;
}

/** Stops a command that has to ask before it writes, where nobody can answer. */
export function requireTerminalToAsk(command: string): void {
  if (isInteractive()) return;
  throw new UserError(
    `${command} asks before it writes, and this is no terminal.`,
    'Add --yes, or --dry-run to see what it would write.',
  );
}

export function askYesNo(message: string, initialValue = true): Promise<boolean> {
  return ask<boolean>(({ confirm }, shared) => confirm({ message: stripControls(message), initialValue, ...shared }));
}

export async function askText(message: string, initial = ''): Promise<string> {
  const initialValue = stripControls(initial);
  const answer = await ask<string | undefined>(({ text }, shared) => text({ message, initialValue, ...shared }));
  return answer?.trim() ?? '';
}

export function askOne(message: string, choices: Choice<string>[], initialValue?: string): Promise<string> {
  const options = choices.map((choice) => ({ ...choice, label: stripControls(choice.label) }));
  return ask<string>(({ select }, shared) => select({ message, options, initialValue, ...shared }));
}

export async function askMany<T>(message: string, choices: Choice<T>[], initial: T[]): Promise<T[]> {
  const options = choices.map((choice, index) => ({ ...choice, value: index }));
  const initialValues = choices.flatMap(({ value }, index) => (initial.includes(value) ? index : []));
  const chosen = await ask<number[]>(({ multiselect }, shared) =>
    multiselect({ message, options, initialValues, required: false, ...shared }),
  );
  return choices.filter((_, index) => chosen.includes(index)).map(({ value }) => value);
}
