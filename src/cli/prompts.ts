import { stripControls } from '../util/index.ts';

interface Choice<T> {
  value: T;
  label: string;
  hint?: string;
}

/** The exit code after Esc or Ctrl-C at a prompt, as a shell gives for an interrupt. */
const CANCELLED = 130;

class Cancelled extends Error {}

type Clack = typeof import('@clack/prompts');

async function ask<T>(
  prompt: (clack: Clack, shared: { output: NodeJS.WriteStream }) => Promise<T | symbol>,
): Promise<T> {
  const clack = await import('@clack/prompts');
  const answer = await prompt(clack, { output: process.stderr });
  if (clack.isCancel(answer)) throw new Cancelled();
  return answer as T;
}

/** Runs work that asks questions, and gives its exit code. Esc or Ctrl-C at any of them ends it there. */
export async function unlessCancelled(work: () => Promise<number>): Promise<number> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Cancelled) return CANCELLED;
    throw error;
  }
}

export function askYesNo(message: string, initialValue = true): Promise<boolean> {
  return ask<boolean>(({ confirm }, shared) => confirm({ message: stripControls(message), initialValue, ...shared }));
}

export async function askText(message: string, initial = ''): Promise<string> {
  return (
    (
      await ask<string | undefined>(({ text }, shared) =>
        text({ message, initialValue: stripControls(initial), ...shared }),
      )
    )?.trim() ?? ''
  );
}

export function askOne(message: string, options: Choice<string>[], initialValue?: string): Promise<string> {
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
