import { chmodSync, lstatSync, renameSync, rmSync, type Stats } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type Project, unlinkedLocalPath } from '../../project/index.ts';
import { listFolder, makeFolder, OWNER_ONLY, temporaryPathBeside } from '../../util/index.ts';
import { type PartFormat, type PartKey, partFormat } from './part-files.ts';

const CHECKSUM_BYTES = 8;
const ABANDONED_AFTER_MS = 600_000;

/** A cache file was damaged, or another process has just replaced it. */
export class CacheFault extends Error {}

const checksum = (content: Buffer | string): string => crc32(content).toString(16).padStart(CHECKSUM_BYTES);

/** A cache file is named after its inode, size and time. No commit, copy or later edit keeps all three. */
function fileIdentity({ ino, size, mtimeMs }: Stats): string {
  return `${ino}-${size}-${Math.round(mtimeMs * 1000)}`;
}

/**
 * A folder of cache files that never change once written, so processes share it without a lock.
 * Where it cannot be used, it is empty and keeps nothing.
 */
export class CacheFolder {
  readonly name: string;
  private readonly format: PartFormat = partFormat();
  private readonly folder: string | undefined;

  /** `parent` is a folder of private state. Each worktree has a `cache` of its own. */
  constructor(project: Project, name: string, parent = 'cache') {
    this.name = `${name}-${this.format.name}`;
    this.folder = unlinkedLocalPath(project, `${parent}/${this.name}`);
  }

  /** The files that this machine wrote, largest first. Others are never opened, and are cleared away. */
  list(): string[] {
    const { folder } = this;
    if (!folder) return [];
    try {
      const files = listFolder(folder).flatMap(({ name }) => {
        const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
        return stats ? { name, stats, isOwn: stats.isFile() && name === fileIdentity(stats) } : [];
      });
      const isBeingWritten = (name: string, { mtimeMs }: Stats): boolean =>
        name.startsWith('.') && Date.now() - mtimeMs < ABANDONED_AFTER_MS;
      const strays = files.filter(({ name, stats, isOwn }) => !isOwn && !isBeingWritten(name, stats));
      for (const { name } of strays) this.remove(name);
      const own = files.filter(({ isOwn }) => isOwn);
      return own.sort((a, b) => b.stats.size - a.stats.size).map(({ name }) => name);
    } catch {
      return [];
    }
  }

  /** The part is empty for a term that the file lacks. A damaged file is removed, and `CacheFault` is thrown. */
  read(name: string, key: PartKey): Buffer {
    try {
      const bytes = this.format.read(join(this.folder ?? '', name), key);
      if (!bytes && typeof key === 'string') return Buffer.alloc(0);
      const content = bytes?.subarray(CHECKSUM_BYTES);
      if (!content || checksum(content) !== bytes?.toString('latin1', 0, CHECKSUM_BYTES))
        throw new Error('wrong checksum');
      return content;
    } catch (cause) {
      this.remove(name);
      throw new CacheFault(`The cache file ${name} cannot be read.`, { cause });
    }
  }

  /** Returns the new file's name, or undefined when it could not be kept. */
  write(parts: string[], postings = new Map<string, string>()): string | undefined {
    if (!this.folder) return undefined;
    const temporary = temporaryPathBeside(join(this.folder, 'part'));
    try {
      makeFolder(this.folder, OWNER_ONLY);
      const contents = [...parts.entries(), ...postings];
      this.format.write(
        temporary,
        contents.map(([key, content]) => [key, checksum(content) + content]),
      );
      chmodSync(temporary, OWNER_ONLY);
      const name = fileIdentity(lstatSync(temporary));
      renameSync(temporary, join(this.folder, name));
      return name;
    } catch {
      // On a full disk, the part that fitted would hold the last of the space.
      this.remove(basename(temporary));
      return undefined;
    }
  }

  remove(name: string): void {
    try {
      if (this.folder) rmSync(join(this.folder, name), { force: true });
    } catch {
      // On Windows another process may have it open. A later run removes it.
    }
  }
}
