import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Host } from './host.ts';

/** A usage or environment problem. The CLI, the hooks and the MCP server print it as one plain message; the CLI exits 2. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    readonly problem: string,
    readonly nextStep: string,
  ) {
    super(`${problem} ${nextStep}`);
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** True when a path, or a folder on the way to it, does not exist. */
export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Sets a system error's path to this file. An error from a descriptor has no path, and a temporary name is useless. */
export function atPath(error: unknown, path: string): unknown {
  return errorCode(error) ? Object.assign(error as Error, { path }) : error;
}

const SYSTEM_ERRORS: Record<string, [cause: string, nextStep: string]> = {
  EACCES: ['permission denied', 'Check its owner and permissions.'],
  EPERM: ['the operation is not permitted', 'Check its owner and permissions.'],
  EROFS: ['the disk is read-only', 'Use a writable folder, or set MIXAI_DIR to one.'],
  ENOSPC: ['the disk is full', 'Free some space and try again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space and try again.'],
  EFBIG: ['it would pass the limit on the size of a file', 'Raise that limit (ulimit -f), or use another disk.'],
  EIO: ['the disk reported a failure', 'Check the disk, or its connection, and try again.'],
  EBUSY: ['another program holds it', 'Close that program and try again.'],
  EMFILE: ['too many files are open', 'Raise that limit (ulimit -n) and try again.'],
  EISDIR: ['it is a folder', 'Move it away, or name a file.'],
  ENOTDIR: ['a file stands where a folder is needed', 'Move that file away and try again.'],
  EEXIST: ['something else already has that name', 'Move it away and try again.'],
  ELOOP: ['its symbolic links form a loop', 'Remove the link and try again.'],
  ENAMETOOLONG: ['the name is too long', 'Use a shorter name.'],
};

const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

/** The error as something a user can act on, or undefined when it is a fault of ours. */
export function asUserError(error: unknown): UserError | undefined {
  if (error instanceof UserError) return error;
  const known = SYSTEM_ERRORS[errorCode(error) ?? ''];
  if (!known) return undefined;
  const { code, path, syscall } = error as NodeJS.ErrnoException;
  // A folder that could not be made has no permissions to check, so the message names the one above it.
  const culprit = path && code === 'EACCES' && syscall === 'mkdir' ? nearestExisting(path) : path;
  return new UserError(`Cannot use ${culprit ?? 'a file'}: ${known[0]}.`, known[1]);
}

/** What went wrong, as a sentence without the next step. */
export const problemOf = (error: unknown): string => asUserError(error)?.problem ?? `${errorMessage(error)}.`;

/** The action's result, or undefined when it throws anything at all. Prefer `unlessRefused`, which lets our own faults through. */
export function unlessFailed<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The action's result, or undefined when the disk, a sandbox or a broken file refuses it. */
export function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!asUserError(error)) throw error;
    return undefined;
  }
}

/** The action's result. If it fails, the user is told that `name` was skipped, and why. */
export function unlessSkipped<T>(host: Host, name: string, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    host.warn(`Skipped ${name}: ${errorMessage(error)}`);
    return undefined;
  }
}
