import { UserError } from '../../util/index.ts';

/** Each type with its default importance, from 1 to 10. */
const DEFAULT_IMPORTANCE = {
  decision: 8,
  'trade-off': 8,
  constraint: 8,
  preference: 7,
  gotcha: 8,
  'problem-solution': 6,
  'how-it-works': 5,
  'why-it-exists': 5,
  'what-changed': 4,
  discovery: 5,
  'session-request': 3,
  note: 4,
  risk: 6,
  todo: 5,
};

export type RecordType = keyof typeof DEFAULT_IMPORTANCE;

export const RECORD_TYPES = Object.keys(DEFAULT_IMPORTANCE) as RecordType[];

/** Records of a durable type live in `decisions/` and never expire. */
export function isDurable(type: string): boolean {
  return type === 'decision' || type === 'trade-off' || type === 'constraint' || type === 'preference';
}

export function folderOf(type: string): string {
  return isDurable(type) ? 'decisions' : 'notes';
}

export function defaultImportance(type: string): number {
  return Object.hasOwn(DEFAULT_IMPORTANCE, type) ? DEFAULT_IMPORTANCE[type as RecordType] : 5;
}

const lettersOf = (word: string): string => word.toLowerCase().replace(/[\s_-]+/g, '');

/** The choice that a word names, however it is spelled: `Trade off`, `tradeoff`, `decisions`. */
export function matchType<T extends string>(word: string, choices: readonly T[]): T | undefined {
  if (choices.includes(word as T)) return word as T;
  const letters = lettersOf(word);
  return choices.find((choice) => [letters, letters.replace(/s$/, '')].includes(lettersOf(choice)));
}

export function checkType<T extends string>(word: string, choices: readonly T[]): T {
  const type = matchType(word, choices);
  if (type) return type;
  throw new UserError(`There is no type "${word}".`, `Use one of: ${choices.join(', ')}.`);
}

export function checkImportance(importance: number): number {
  if (Number.isInteger(importance) && importance >= 1 && importance <= 10) return importance;
  throw new UserError(`The importance cannot be ${importance}.`, 'Give a whole number from 1 to 10.');
}

/** These types describe a past moment, so later changes to the code do not make them wrong. */
export function isHistory(type: string): boolean {
  return type === 'what-changed' || type === 'session-request';
}

/** A record's own `status` can withdraw it, as an ADR's does. */
export function isRetired(status: string | undefined): boolean {
  return /^(?:superseded|deprecated|rejected|archived)/i.test(status ?? '');
}

/** True for records that stay valid until someone withdraws them, unlike plain notes and history, which age. */
export function outlastsAge(type: string, status: string | undefined): boolean {
  const isClosed =
    (type === 'todo' || type === 'risk') && /^(?:done|closed|resolved|complete|cancel)/i.test(status ?? '');
  return type !== 'note' && !isHistory(type) && !isClosed && !isRetired(status);
}

/** True for the status of a record that nobody has agreed to yet. */
export const isProposed = (status = ''): boolean => /^(?:proposed|draft)/.test(status);
