import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { MEBIBYTE } from '../../util/index.ts';
import type { GitState } from '../workplace/git-state.ts';
import { statsInside } from '../workplace/stats.ts';
import type { CommitsSince } from './history.ts';
import { hasPlaceholder, hunkLines, type PatchedFile } from './saved-patch.ts';

/** The state of one file of a patch in the working tree. */
export interface FileState {
  path: string;
  /** The patch's name for it, if it has been renamed since. */
  movedFrom?: string;
  /** True when the file has the patch's change. */
  hasWork: boolean;
  /** True when the file matches neither the patch's old version nor its new one. */
  isEdited: boolean;
}

const NO_FILE = '0'.repeat(64);
const MAX_COMPARED_BYTES = 4 * MEBIBYTE;

/** Git computes the ids, because it knows how this checkout converts line endings. */
function blobIds(project: Project, paths: string[]): Map<string, string | undefined> {
  const input = paths.map((path) => `${JSON.stringify(join(project.root, path))}\n`).join('');
  const ids = paths.length > 0 ? git(project, ['hash-object', '--stdin-paths'], { input })?.split('\n') : [];
  return new Map(paths.map((path, index) => [path, ids?.[index]]));
}

/** A file that has changed since counts as patched if it has at least half of the lines unique to the patch. */
function judgeByLines(file: PatchedFile, content: string): Omit<FileState, 'path'> {
  const lines = new Set(content.split('\n').map((line) => line.trim()));
  const [added, removed, kept] = [hunkLines(file, '+'), hunkLines(file, '-'), hunkLines(file, ' ')];
  const without = (some: string[], others: Set<string>): string[] => some.filter((line) => !others.has(line));
  const brought = without(added, new Set([...removed, ...kept]));
  const signs =
    brought.length > 0
      ? brought.map((line) => lines.has(line))
      : without(removed, new Set([...added, ...kept])).map((line) => !lines.has(line));
  const found = signs.filter(Boolean).length;
  const isNew = NO_FILE.startsWith(file.before ?? '');
  // With a placeholder in it, a restored file cannot have the id that the patch names.
  const isRestored = found === signs.length && brought.some(hasPlaceholder);
  return { hasWork: isNew || found * 2 >= signs.length, isEdited: !isRestored };
}

/** Tells which of a patch's changes the working tree has. It calls git once, however many files there are. */
export function compareWithTree(project: Project, patched: PatchedFile[]): FileState[] {
  const files = patched
    .filter(({ after }) => after)
    .map((file) => ({ ...file, stats: statsInside(project, file.path) }));
  const plainFiles = files.flatMap(({ path, stats }) => (stats?.isFile() ? path : []));
  const ids = blobIds(project, plainFiles);
  return files.flatMap((file): FileState | FileState[] => {
    const { path, stats, before = '', after = '' } = file;
    const place = join(project.root, path);
    if (stats?.isSymbolicLink()) {
      const hasWork = hunkLines(file, '+').includes(readlinkSync(place, 'latin1'));
      return { path, hasWork, isEdited: false };
    }
    const id = stats?.isFile() ? ids.get(path) : NO_FILE;
    // A submodule, or a file that git could not read.
    if (!id || (stats?.isDirectory() && !NO_FILE.startsWith(after))) return [];
    if (id.startsWith(after)) return { path, hasWork: true, isEdited: false };
    if (id.startsWith(before)) return { path, hasWork: false, isEdited: false };
    if (!stats || NO_FILE.startsWith(after)) return { path, hasWork: false, isEdited: true };
    if (stats.size > MAX_COMPARED_BYTES) return { path, hasWork: true, isEdited: true };
    return { path, ...judgeByLines(file, readFileSync(place, 'latin1')) };
  });
}

/** Works like `compareWithTree`, with each file under its present name. */
export async function compareAcrossMoves(
  project: Project,
  patched: PatchedFile[],
  { uncommitted }: GitState,
  { added }: CommitsSince,
): Promise<FileState[]> {
  const mayHaveMoved =
    patched.length > 0 && (added.length > 0 || uncommitted.some(({ change }) => change === 'deleted'));
  if (!mayHaveMoved) return compareWithTree(project, patched);
  const moves = await (await import('./moved.ts')).findMoves(project, patched, added);
  const present = patched.map((file) => ({
    ...file,
    path: moves.find(({ from }) => from === file.path)?.to ?? file.path,
  }));
  return compareWithTree(project, present).map((state) => ({
    ...state,
    movedFrom: moves.find(({ to }) => to === state.path)?.from,
  }));
}
