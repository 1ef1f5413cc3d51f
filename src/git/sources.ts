import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  asUserError,
  confine,
  decodeText,
  isMissing,
  MEBIBYTE,
  normalizeNewlines,
  relativePath,
  resolveInside,
  UserError,
  unique,
  unlessRefused,
} from '../util/index.ts';
import type { Checkout } from './repository.ts';
import { gitList } from './run.ts';

export interface Source {
  /** The path is relative to the project's root. */
  path: string;
  text: string;
}

const MAX_MEGABYTES = 8;
const MAX_BYTES = MAX_MEGABYTES * MEBIBYTE;

/** The one way from a source file's bytes to its text. A binary file has none, nor has one that is too large. */
export function sourceText(bytes: Buffer): string | undefined {
  if (bytes.length > MAX_BYTES) return undefined;
  const text = decodeText(bytes);
  return text.slice(0, 8000).includes('\0') ? undefined : normalizeNewlines(text);
}

/** Reads a file that the user named, or says why it cannot. */
export function readSource(project: Checkout, file: string): Source {
  const real = confine(project.root, file);
  const path = relativePath(project.root, real) || '.';
  if (!existsSync(real)) throw new UserError(`${path} does not exist.`, 'Check the path and its letter case.');
  const stats = statSync(real);
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`, 'Name one source file.');
  if (stats.size > MAX_BYTES) {
    throw new UserError(`${path} is larger than ${MAX_MEGABYTES} MB.`, 'If it is generated, name its source instead.');
  }
  const text = sourceText(readFileSync(real));
  if (text === undefined) throw new UserError(`${path} is a binary file.`, 'Name a source file.');
  return { path, text };
}

/** Reads a file that a record names. The result is undefined for whatever `readSource` would refuse. */
export function readSourceIfAny(project: Checkout, file: string): string | undefined {
  return unlessRefused(() => readSource(project, file).text);
}

/** Tracked files and new ones, without those that git ignores. */
export async function listSources(project: Checkout): Promise<string[]> {
  const listed =
    project.repository && gitList(project, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  // A file with a merge conflict is listed once for each side.
  if (listed) return unique(listed).sort();
  const { globby } = await import('globby');
  const ignore = ['**/.git', '**/node_modules'];
  const options = { dot: true, gitignore: true, followSymbolicLinks: false, suppressErrors: true, ignore };
  return (await globby('**', { cwd: project.root, ...options })).sort();
}

/** The text files that hold `word`. Links are not followed. Files too large or unreadable go to `onSkip`. */
export function* sourcesWith(
  project: Checkout,
  paths: string[],
  word: string,
  onSkip: (path: string) => void,
): Generator<Source> {
  const folderIsReal = new Map<string, boolean>();
  for (const path of paths) {
    try {
      const folder = join(project.root, dirname(path));
      if (!folderIsReal.has(folder)) folderIsReal.set(folder, resolveInside(project.root, folder) === folder);
      const stats = folderIsReal.get(folder) ? lstatSync(join(project.root, path)) : undefined;
      if (!stats?.isFile()) continue;
      if (stats.size > MAX_BYTES) {
        onSkip(path);
        continue;
      }
      const bytes = readFileSync(join(project.root, path));
      const text = mayHold(bytes, word) ? sourceText(bytes) : undefined;
      if (text?.includes(word)) yield { path, text };
    } catch (error) {
      if (isMissing(error)) continue;
      if (!asUserError(error)) throw error;
      onSkip(path);
    }
  }
}

/** This spares decoding most files. UTF-16 is known by its first byte. */
function mayHold(bytes: Buffer, word: string): boolean {
  return bytes.includes(word) || (bytes[0] ?? 0) >= 0xfe;
}
