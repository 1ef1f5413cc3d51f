import {
  accessSync,
  appendFileSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { atPath, errorCode, isMissing } from './errors.ts';
import { READ_RETRY_MS, removeFile, renameFile, retryWhileHeld } from './held.ts';
import { DAY_MS, MAX_INPUT_MEBIBYTES, MEBIBYTE, tooLarge } from './limits.ts';
import { hasOwnerMark, type IdleLimits, isAbandoned, ownerMark } from './owner.ts';
import { ancestors, realPath } from './paths.ts';
import { normalizeNewlines } from './text.ts';
import { decodeText } from './unicode.ts';

export const OWNER_ONLY = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

/** Lifts the size limit, for a file that mixai itself wrote and must read back whole. */
export const ANY_SIZE = { maxMebibytes: Number.POSITIVE_INFINITY };

/** The file's bytes, or undefined when it does not exist. One that is too large is refused. */
export function readBytes(path: string, { maxMebibytes = MAX_INPUT_MEBIBYTES } = {}): Buffer | undefined {
  try {
    return retryWhileHeld(() => {
      if (statSync(path).size > maxMebibytes * MEBIBYTE) throw tooLarge(path, maxMebibytes);
      return readFileSync(path);
    }, READ_RETRY_MS);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw atPath(error, path);
  }
}

/** The file's text with `\n` line endings, or undefined when it does not exist. */
export function readText(path: string, limit?: { maxMebibytes: number }): string | undefined {
  const bytes = readBytes(path, limit);
  return bytes && normalizeNewlines(decodeText(bytes));
}

/** At most `length` bytes of a file, from `position` on. */
export function readRange(path: string, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer, 0, length, position));
  } finally {
    closeSync(file);
  }
}

/** A folder's entries; none when it does not exist. */
export function listFolder(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** A hidden name beside `path`, on the same disk, for content that is not complete yet. */
export function temporaryPathBeside(path: string): string {
  return join(dirname(path), `.${ownerMark()}.tmp`);
}

const TEMPORARY_IDLE_LIMITS: IdleLimits = { runningMs: DAY_MS, unseenMs: 600_000 };

/** Removes the files that killed processes left at a `temporaryPathBeside`. */
export function sweepTemporaries(folder: string): void {
  for (const entry of listFolder(folder)) {
    const path = join(folder, entry.name);
    const isTemporary = entry.isFile() && /^\..*\.tmp/.test(entry.name) && hasOwnerMark(entry.name);
    if (isTemporary && isAbandoned(path, TEMPORARY_IDLE_LIMITS)) removeFile(path);
  }
}

/** Makes a folder for files of this mode. If they are for the owner only, so is the folder. */
export function makeFolder(path: string, fileMode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode: fileMode === OWNER_ONLY ? OWNER_ONLY_FOLDER : undefined });
  } catch (error) {
    // On a read-only disk Node reports a missing folder. The nearest one that exists gives the real cause.
    if (errorCode(error) === 'ENOENT') accessSync([...ancestors(path)].find(existsSync) ?? path, constants.W_OK);
    throw error;
  }
}

/** Writes `content` beside `path`, whole and flushed, for `place` to put there. `write` alone can stop half-way. */
function throughTemporary<T>(
  path: string,
  content: string | Buffer,
  mode: number | undefined,
  place: (temporary: string) => T,
  flush = true,
): T {
  makeFolder(dirname(path), mode);
  const temporary = temporaryPathBeside(path);
  try {
    writeFileSync(temporary, content, { flag: 'wx', mode, flush });
    // The umask has taken bits from the new file's mode.
    if (mode !== undefined) unlessUnsupported(() => chmodSync(temporary, mode));
    return place(temporary);
  } catch (error) {
    throw atPath(error, path);
  } finally {
    removeFile(temporary);
  }
}

/** Only root may change a file's owner, and some disks have neither owners nor modes. */
function unlessUnsupported(act: () => void): void {
  try {
    act();
  } catch (error) {
    if (!['EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP'].includes(errorCode(error) ?? '')) throw error;
  }
}

/**
 * Replaces or creates a file in one step, keeping its mode and owner. It follows links, so confine `path` first.
 * Without `flush` it does not wait for the disk, and a power cut may leave the file empty.
 */
export function replaceFile(path: string, content: string | Buffer, mode?: number, { flush = true } = {}): void {
  const real = realPath(path);
  const old: Stats | undefined = existsSync(real) ? statSync(real) : undefined;
  const place = (temporary: string): void => {
    if (old) unlessUnsupported(() => chownSync(temporary, old.uid, old.gid));
    renameFile(temporary, real);
  };
  throughTemporary(real, content, mode ?? old?.mode, place, flush);
}

/** Creates a file in one step. Returns false, and changes nothing, when the name is taken. */
export function createFile(path: string, content: string | Buffer, mode?: number): boolean {
  return throughTemporary(path, content, mode, (temporary) => takeName(temporary, path));
}

function takeName(temporary: string, path: string): boolean {
  try {
    linkSync(temporary, path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST' || existsSync(path)) return false;
    // FAT and some network disks have no hard links.
    renameFile(temporary, path);
  }
  return true;
}

/** Gives a file a second name in one step, even on another disk, with its times. False when the name is taken. */
export function linkOrCopy(source: string, path: string, mode: number): boolean {
  makeFolder(dirname(path), mode);
  unlessUnsupported(() => chmodSync(source, mode));
  try {
    linkSync(source, path);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
  }
  return throughTemporary(path, '', mode, (temporary) => {
    const { atime, mtime } = statSync(source);
    copyFileSync(source, temporary);
    utimesSync(temporary, atime, mtime);
    return takeName(temporary, path);
  });
}

/** Appends whole lines to an owner-only file. One short append is atomic, so it needs no lock. */
export function appendLines(path: string, lines: string): void {
  makeFolder(dirname(path), OWNER_ONLY);
  const file = openSync(path, 'a+', OWNER_ONLY);
  try {
    // A full disk can cut a line short, and the next one must not become part of it.
    const last = Buffer.from('\n');
    readSync(file, last, 0, 1, Math.max(0, fstatSync(file).size - 1));
    appendFileSync(file, `${last.toString() === '\n' ? '' : '\n'}${lines}`);
  } finally {
    closeSync(file);
  }
}
