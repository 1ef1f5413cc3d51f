import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { unlessFailed } from './errors.ts';
import { readText } from './files.ts';
import type { Host } from './host.ts';

/**
 * The absolute path of a program, by name or by absolute path.
 * The working directory and relative PATH entries are never searched: a repository must not choose what runs.
 */
export function findExecutable(host: Host, command: string): string | undefined {
  const windows = host.platform === 'win32';
  const path = host.env.PATH ?? host.env.Path ?? '';
  // Windows allows quotes around an entry.
  const folders = (windows ? path.replaceAll('"', '').split(';') : path.split(delimiter)).filter(isAbsolute);
  const bases = isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command));
  const extensions = windows ? windowsExtensions(host, command) : [''];
  return bases.flatMap((base) => extensions.map((extension) => base + extension)).find(isExecutable);
}

/** PATHEXT also lists `.js` and the like, which Windows would give to its own script host. */
function windowsExtensions(host: Host, command: string): string[] {
  const known = (host.env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().match(/\.(?:com|exe|bat|cmd)\b/g) ?? ['.exe'];
  return known.some((extension) => command.toLowerCase().endsWith(extension)) ? [''] : known;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const BATCH_FILE = /\.(?:cmd|bat)$/i;
/** The last line of npm's shim starts Node with the flags of a script's `#!` line, or else a package's own program. */
const SHIM_CALL = /(?:\n|& "%_prog%" +((?:-[\w=.-]+ +)*))"%dp0%\\([^"%]+)" +%\*\n$/;

/**
 * What to start for the program at `path`. For npm's `.cmd` shim that is what the shim would start: cmd.exe takes no
 * newline in an argument, and would prefer a `node.cmd` in the project to Node itself.
 */
export function commandLineOf(host: Host, path: string): [program: string, ...args: string[]] {
  const shim = BATCH_FILE.test(path) ? (unlessFailed(() => readText(path)) ?? '') : '';
  const [, flags, target] = SHIM_CALL.exec(shim) ?? [];
  // A shim that sets variables, or that npm did not write, does more than this.
  if (!target || !shim.startsWith('@ECHO off\nGOTO start\n') || /^@?SET (?!dp0=)/im.test(shim)) return [path];
  const file = join(dirname(path), ...target.split('\\'));
  if (flags === undefined) return /\.exe$/i.test(file) ? [file] : [path];
  const node = [join(dirname(path), 'node.exe'), 'node.exe'].map((name) => findExecutable(host, name)).find(Boolean);
  return node && shim.includes('SET "_prog=node"') ? [node, ...(flags.match(/\S+/g) ?? []), file] : [path];
}

// Windows allows 32,767 characters for the whole command line, and Linux 128 KiB for one argument.
const MAX_WINDOWS_CHARS = 24_000;
const MAX_UNIX_BYTES = 100_000;

/** Whether the program can be given this text, which may have several lines, as one argument. */
export function fitsInArgument(host: Host, path: string | undefined, text: string, maxBytes = MAX_UNIX_BYTES): boolean {
  if (host.platform !== 'win32') return Buffer.byteLength(text) <= maxBytes;
  const escapedLength = text.length + (text.match(/["\\]/g)?.length ?? 0);
  return path !== undefined && /\.exe$/i.test(commandLineOf(host, path)[0]) && escapedLength <= MAX_WINDOWS_CHARS;
}
