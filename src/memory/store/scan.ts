import { lstatSync, type Stats } from 'node:fs';
import { listedPath, listStoreFolder, type Project, projectPath } from '../../project/index.ts';
import { errorMessage } from '../../util/index.ts';
import { mayHoldMemory } from './layout.ts';

/** A transcript is indexed in slices of this size, so that memory use does not grow with it. */
export const SLICE_BYTES = 256 * 1024;

/** A markdown file of the store, or one slice of a transcript. */
export interface Source {
  /** Relative to the store, with `/`. */
  file: string;
  slice: number;
  bytes: number;
  /** Changes whenever the content may have. Git cannot set an inode or a change time, so a commit cannot forge it. */
  stamp: number;
  changedAt: number;
}

const MARKDOWN = /\.(?:md|markdown)$/i;

/** A file of the store as answers show it. */
export function shownPath(project: Project, file: string): string {
  return projectPath(project, listedPath(project, file));
}

export function warnSkipped(project: Project, file: string, cause: string): void {
  project.host.warn(`Skipped ${shownPath(project, file)}: ${cause}`);
}

const mix = (hash: number, value: number): number => Math.imul(hash ^ (hash >>> 15) ^ value, 0x9e3779b1);

/** The change time in microseconds, plus a hash of the other fields. Building a string would be slower than `stat`. */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): number {
  return Math.round(ctimeMs * 1000) + mix(mix(mix(mix(0, size), ino), mtimeMs), (mtimeMs % 1) * 1e6);
}

export function sourcesOf(file: string, stats: Stats): Source[] {
  const { size, ctimeMs } = stats;
  const sources: Source[] = [];
  if (!MARKDOWN.test(file)) return sources;
  const stamp = stampOf(stats);
  const slices = file.endsWith('/TRANSCRIPT.md') && file.includes('handoffs/') ? Math.ceil(size / SLICE_BYTES) : 1;
  for (let slice = 0; slice < slices; slice++) {
    sources.push({ file, slice, bytes: size / slices, stamp, changedAt: ctimeMs });
  }
  return sources;
}

/** Every markdown file that is memory. Links are never followed: one could lead anywhere. */
export function scanStore(project: Project, beforeListing?: (folder: string) => void): Source[] {
  const sources: Source[] = [];
  const visit = (folder: string): void => {
    beforeListing?.(folder);
    for (const entry of listStoreFolder(project, folder)) {
      const file = folder ? `${folder}/${entry.name}` : entry.name;
      if (file === 'local' || !mayHoldMemory(folder, entry.name)) continue;
      try {
        if (entry.isSymbolicLink()) warnSkipped(project, file, 'it is a symbolic link');
        else if (entry.isDirectory()) visit(file);
        else if (entry.isFile() && MARKDOWN.test(file)) {
          const stats = lstatSync(`${entry.parentPath}/${entry.name}`, { throwIfNoEntry: false });
          if (stats) sources.push(...sourcesOf(file, stats));
        }
      } catch (error) {
        warnSkipped(project, file, errorMessage(error));
      }
    }
  };
  visit('');
  try {
    visit('local');
  } catch (error) {
    warnSkipped(project, 'local', errorMessage(error));
  }
  return sources;
}
