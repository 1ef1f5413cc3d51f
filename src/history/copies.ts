import { lstatSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { KEPT_ENDING, KEPT_FOLDER, type KeptConversation, readKept } from '../handoff/index.ts';
import { type Source, stampOf } from '../memory/index.ts';
import { isProjectFolder, type Project, startCaches, unlinkedLocalPath } from '../project/index.ts';
import { listFolder, OWNER_ONLY, replaceFile, shortHash, sweepTemporaries, unlessRefused } from '../util/index.ts';

const HASH_CHARS = 10;

/** The kept copies of a project's conversations. Each is replaced in one step, so processes share them without a lock. */
export class KeptCopies {
  /** Copies that could not be written, as in a sandbox with a read-only git folder. They are kept in memory. */
  readonly unsaved = new Map<string, { kept: KeptConversation; copy: Source }>();
  /** Undefined where the project has no private state yet. */
  folder: string | undefined;

  private listed: Source[] | undefined;

  constructor(private readonly project: Project) {
    this.folder = unlinkedLocalPath(project, KEPT_FOLDER);
  }

  /** Makes private state in the git folder. A project with neither git nor memory gets none. */
  start(): void {
    if (this.folder || !isProjectFolder(this.project)) return;
    startCaches(this.project);
    this.folder = unlinkedLocalPath(this.project, KEPT_FOLDER);
  }

  pathOf(key: string): string | undefined {
    return this.folder && join(this.folder, key + KEPT_ENDING);
  }

  /** The copies, newest first. `file` is a copy's key, and `changedAt` the time of its conversation's last message. */
  list(): Source[] {
    if (this.listed) return this.listed;
    const { folder } = this;
    const saved = (folder ? listFolder(folder) : []).flatMap(({ name }): Source[] => {
      const key = name.slice(0, -KEPT_ENDING.length);
      const isCopy = name.endsWith(KEPT_ENDING) && !this.unsaved.has(key);
      const stats = isCopy ? lstatSync(`${folder}/${name}`, { throwIfNoEntry: false }) : undefined;
      if (!stats?.isFile()) return [];
      return [{ file: key, slice: 0, bytes: stats.size, stamp: stampOf(stats), changedAt: stats.mtimeMs }];
    });
    const all = [...saved, ...[...this.unsaved.values()].map(({ copy }) => copy)];
    this.listed = all.sort((a, b) => b.changedAt - a.changedAt);
    return this.listed;
  }

  /** Makes the next listing look again, for what other processes have kept meanwhile. */
  refresh(): void {
    this.listed = undefined;
  }

  read(key: string, options?: { withSteps: boolean }): KeptConversation | undefined {
    const path = this.pathOf(key);
    return this.unsaved.get(key)?.kept ?? (path ? readKept(path, options) : undefined);
  }

  /** Returns the size of the copy. */
  write(key: string, kept: KeptConversation): number {
    this.start();
    this.listed = undefined;
    const content = Buffer.from([kept.header, ...kept.steps].map((line) => `${JSON.stringify(line)}\n`).join(''));
    const [path, updatedAt] = [this.pathOf(key), new Date(kept.header.updatedAt)];
    const isSaved =
      path &&
      unlessRefused(() => {
        replaceFile(path, content, OWNER_ONLY);
        utimesSync(path, updatedAt, updatedAt);
        return true;
      });
    const stamp = Number.parseInt(shortHash(JSON.stringify(kept.header), HASH_CHARS), 16);
    const copy = { file: key, slice: 0, bytes: content.length, stamp, changedAt: updatedAt.getTime() };
    if (!isSaved) this.unsaved.set(key, { kept, copy });
    return content.length;
  }

  remove(key: string): void {
    const path = this.pathOf(key);
    this.unsaved.delete(key);
    this.listed = undefined;
    if (path) unlessRefused(() => rmSync(path, { force: true }));
  }

  /** Removes the temporary files that an interrupted search left. */
  sweep(): void {
    const { folder } = this;
    if (folder) unlessRefused(() => sweepTemporaries(folder));
  }

  removeFoldersBut(spared: string | undefined): void {
    const { folder = '' } = this;
    for (const entry of folder ? listFolder(folder) : []) {
      if (entry.isDirectory() && entry.name !== spared)
        unlessRefused(() => rmSync(join(folder, entry.name), { recursive: true, force: true }));
    }
  }

  /** Removes every copy, and the index with them. */
  clear(): void {
    const { folder } = this;
    if (folder) unlessRefused(() => rmSync(folder, { recursive: true, force: true }));
  }
}
