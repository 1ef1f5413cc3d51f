import { randomBytes } from 'node:crypto';
import { lstatSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { lazy } from './collections.ts';
import { errorCode, unlessFailed } from './errors.ts';
import { shortHash } from './hash.ts';
import { retryWhileHeld } from './held.ts';

const OWNER_MARK = /mixai-(\d+)-([0-9a-f]{8})-[0-9a-f]{8}/;

/** Identifies where a process id is unique: a machine and, on Linux, one container or sandbox in it. */
const processSpace = lazy(() => shortHash(`${hostname()} ${unlessFailed(() => statSync('/proc/self/ns/pid').ino)}`, 8));

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** A unique part for a file's name, from which another process can tell whether this one still runs. */
export function ownerMark(): string {
  return `mixai-${process.pid}-${processSpace()}-${randomBytes(4).toString('hex')}`;
}

export const hasOwnerMark = (name: string): boolean => OWNER_MARK.test(name);

export const isOwn = (path: string): boolean => basename(path).includes(`mixai-${process.pid}-${processSpace()}-`);

/** How long an untouched file is taken to be in use. */
export interface IdleLimits {
  /** The limit for a process that seems to be running. A limit is needed, since process ids are reused. */
  runningMs: number;
  /** The limit for a process in another container or on another machine. */
  unseenMs: number;
}

/** Synchronous work cannot touch its file, so a process that is seen to run gets longer. */
const LOCK_IDLE_LIMITS: IdleLimits = { runningMs: 60_000, unseenMs: 10_000 };

/** True when the process that named this file with `ownerMark` is done with it. A time in the future counts as age. */
export function isAbandoned(path: string, { runningMs, unseenMs } = LOCK_IDLE_LIMITS): boolean {
  const [, pid, space] = OWNER_MARK.exec(basename(path)) ?? [];
  const isSeen = space === processSpace();
  if (isSeen && !isRunning(Number(pid))) return true;
  const touchedAt = retryWhileHeld(() => lstatSync(path, { throwIfNoEntry: false }))?.mtimeMs ?? 0;
  return Math.abs(Date.now() - touchedAt) > (isSeen ? runningMs : unseenMs);
}
