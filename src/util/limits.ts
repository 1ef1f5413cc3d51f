// No real input comes near these limits. docs/limits.md lists the main ones, with those of each room.
import { UserError } from './errors.ts';

export const MEBIBYTE = 1024 * 1024;
export const DAY_MS = 86_400_000;
/** The limit for a file or a stream that is read whole, unless its reader sets another. */
export const MAX_INPUT_MEBIBYTES = 64;

const MAX_JSON_NESTING = 100;
const MAX_EXTRA_STARS = 3;
const MAX_GLOB_BRANCHES = 6;

export function tooLarge(name: string, mebibytes: number): UserError {
  return new UserError(`${name} is larger than ${mebibytes} MiB.`, 'Make it smaller, or move it away.');
}

function endOfString(json: string, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== '"' && json[at] !== '\n') at += json[at] === '\\' ? 2 : 1;
  return at;
}

/** Why JSON, with or without comments, is too deep for whatever parses, copies or prints it by recursion. */
export function nestingProblem(json: string): string | undefined {
  const after = (closer: string, from: number): number => (json.indexOf(closer, from) + 1 || json.length) - 1;
  for (let at = 0, depth = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === '/' && json[at + 1] === '/') at = after('\n', at);
    else if (character === '/' && json[at + 1] === '*') at = after('*/', at + 2) + 1;
    else if (character === '}' || character === ']') depth = Math.max(0, depth - 1);
    else if ((character === '{' || character === '[') && ++depth > MAX_JSON_NESTING)
      return `it is nested more than ${MAX_JSON_NESTING} deep`;
  }
  return undefined;
}

/** Each further `*` within a name, each `**` and each brace multiplies the work of a match that fails. */
export function hasTooManyWildcards(glob: string): boolean {
  const stars = glob.split('/').map((name) => name.match(/\*+/g)?.length ?? 0);
  const extraStars = stars.reduce((sum, count) => sum + Math.max(0, count - 1), 0);
  return extraStars > MAX_EXTRA_STARS || (glob.match(/\*\*|[{(]/g)?.length ?? 0) > MAX_GLOB_BRANCHES;
}
