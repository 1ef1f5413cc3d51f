import { UserError } from '../util/index.ts';

/** A flag's value as a whole number. */
export function wholeNumber(flag: string, value: string | undefined, minimum = 1): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d+$/.test(value) && Number(value) >= minimum) return Number(value);
  throw new UserError(`${flag} cannot be "${value}".`, `Give a whole number, ${minimum} or more.`);
}

/** A flag's value as one of a fixed set, in any letter case. */
export function oneOf<T extends string>(flag: string, value: string | undefined, choices: readonly T[]): T | undefined {
  if (value === undefined) return undefined;
  const choice = choices.find((candidate) => candidate === value.toLowerCase());
  if (choice) return choice;
  throw new UserError(`${flag} cannot be "${value}".`, `Use one of: ${choices.join(', ')}.`);
}
