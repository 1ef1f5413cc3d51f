import { accessSync, constants, renameSync, rmSync } from 'node:fs';
import { errorCode, unlessFailed } from './errors.ts';

// Windows refuses to replace a file that any program has open, be it a virus scanner or another mixai that reads it.
// graceful-fs waits for that too, but only in its asynchronous `rename`.

const HELD_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const WRITE_RETRY_MS = 5000;
/** A file can be unreadable while it is replaced or removed. A real permission error is delayed by this long. */
export const READ_RETRY_MS = 200;
const MAX_PAUSE_MS = 50;

const mayBeHeld = (error: unknown): boolean =>
  process.platform === 'win32' && HELD_CODES.includes(errorCode(error) ?? '');

/** On Windows, repeats an action on a file while another program may be holding it. */
export function retryWhileHeld<T>(action: () => T, retryMs = WRITE_RETRY_MS): T {
  let deadline: number | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      return action();
    } catch (error) {
      if (!mayBeHeld(error)) throw error;
      deadline ??= performance.now() + retryMs;
      if (performance.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.min(attempt * 5, MAX_PAUSE_MS));
    }
  }
}

export function renameFile(from: string, to: string): void {
  try {
    retryWhileHeld(() => renameSync(from, to));
  } catch (error) {
    // Windows says "access denied", which would send the user to look at permissions.
    const isHeld = mayBeHeld(error) && unlessFailed(() => accessSync(to, constants.W_OK) ?? true);
    throw isHeld ? Object.assign(error as Error, { code: 'EBUSY' }) : error;
  }
}

/** Removes a file, if it is there. */
export function removeFile(path: string): void {
  retryWhileHeld(() => rmSync(path, { force: true }));
}
