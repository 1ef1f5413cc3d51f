import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isMissing, UserError, unlessFailed } from './errors.ts';

export function toPosix(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** `path` relative to `folder`, with `/`. On another Windows drive it stays absolute, so undo this with `resolve`. */
export function relativePath(folder: string, path: string): string {
  return toPosix(relative(folder, path));
}

/** True when `path` is `folder` or lies under it. Compares text only; see `confine` for links. */
export function isInside(folder: string, path: string): boolean {
  const step = relative(folder, path);
  return step !== '..' && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** Where `path` really leads, even when its last parts do not exist yet or it is a dangling link. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  if (dirname(path) === path) return path;
  const parent = realPath(dirname(path));
  const candidate = join(parent, basename(path));
  return isSymbolicLink(candidate) ? realPath(resolve(parent, readlinkSync(candidate))) : candidate;
}

export function isSymbolicLink(path: string): boolean {
  return unlessFailed(() => lstatSync(path).isSymbolicLink()) ?? false;
}

/**
 * The real location of `path` under `folder`, which must itself be a real path.
 * Undefined when it leaves the folder or enters `.git`, where a written file could run code.
 */
export function resolveInside(folder: string, path: string): string | undefined {
  if (path.includes('\0')) return undefined;
  const real = realPath(resolve(folder, path));
  return isInside(folder, real) && !/(^|\/)\.git(\/|$)/i.test(relativePath(folder, real)) ? real : undefined;
}

/** Like `resolveInside`, but refuses with an error. */
export function confine(folder: string, path: string): string {
  const real = resolveInside(folder, path);
  if (real) return real;
  throw new UserError(
    `${path} leads outside ${folder} or into .git, so mixai will not use it.`,
    'Name a file inside that folder, or replace the symbolic link with a real file or folder.',
  );
}

/** The symbolic link on the way from `folder` down to `path`, which lies in it. */
export function linkOnTheWay(folder: string, path: string): string | undefined {
  return [...ancestors(path)].find((step) => step !== folder && isInside(folder, step) && isSymbolicLink(step));
}

/** `folder` and each folder above it, nearest first. */
export function* ancestors(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Replaces a leading `~`, in a path that no shell has expanded. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}
