import { existsSync, type FSWatcher, lstatSync, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { listedPath, type Project } from '../../project/index.ts';
import { mayHoldMemory } from './layout.ts';
import { type Source, scanStore, sourcesOf } from './scan.ts';

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On a network disk or a VM's share, others' writes raise no event. */
const LOCAL_DISKS = new Set([0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]);
/** Watches are a limited resource, shared with the user's editor. */
const MAX_FOLDERS = 2000;
/** Well below the number at which the kernel starts to drop events. All watches of a process share one queue. */
const TRUSTED_EVENTS = 1000;

let eventCount = 0;

const topFolders = ({ store, privateFolder }: Project): string[] => [store, privateFolder].filter(existsSync);

/**
 * Knows a store's files without looking at each of them again. Only on Linux, which queues an event before the write
 * returns: elsewhere an event can come after the question that it bears on. In any doubt, it scans.
 * A write through a hard link from outside the store raises no event, and is missed.
 */
export class StoreWatch {
  private sources: Source[] | undefined;
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly changed = new Set<string>();
  private warnings: string[] = [];
  private eventsSeen = 0;
  private inodes = '';
  private hasGivenUp = false;

  /** Lets every event that is queued now arrive. The second turn is sure to follow a poll. */
  static async catchUp(): Promise<void> {
    await nextTurn();
    await nextTurn();
  }

  /** What `scanStore` would return after `catchUp`. It returns the same array while nothing changes. */
  scan(project: Project): Source[] {
    const inodes = topFolders(project)
      .map((folder) => `${folder} ${lstatSync(folder).ino}`)
      .join();
    const isTrusted = inodes === this.inodes && eventCount - this.eventsSeen < TRUSTED_EVENTS;
    const sources = (isTrusted && this.applyChanges(project)) || this.scanAfresh(project);
    this.sources = this.watchers.size > 0 ? sources : undefined;
    this.changed.clear();
    [this.inodes, this.eventsSeen] = [inodes, eventCount];
    for (const warning of this.warnings) project.host.warn(warning);
    return sources;
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
    this.sources = undefined;
  }

  /** Undefined when more than plain files has changed. */
  private applyChanges(project: Project): Source[] | undefined {
    if (!this.sources || this.changed.size === 0) return this.sources;
    if (this.warnings.length > 0) return undefined;
    const sources = this.sources.filter(({ file }) => !this.changed.has(file));
    for (const file of this.changed) {
      try {
        const stats = lstatSync(listedPath(project, file), { throwIfNoEntry: false });
        if (this.watchers.has(file) || (stats && !stats.isFile())) return undefined;
        if (stats) sources.push(...sourcesOf(file, stats));
      } catch {
        return undefined;
      }
    }
    return sources;
  }

  private scanAfresh(project: Project): Source[] {
    this.close();
    this.warnings = [];
    const host = { ...project.host, warn: (warning: string): void => void this.warnings.push(warning) };
    const canWatch =
      host.platform === 'linux' &&
      topFolders(project).every((folder) => LOCAL_DISKS.has(statfsSync(folder).type >>> 0));
    return scanStore({ ...project, host }, (folder) => canWatch && this.watchFolder(project, folder));
  }

  private watchFolder(project: Project, folder: string): void {
    const path = listedPath(project, folder);
    // `scan` notices when one of the top folders appears.
    if ((folder === '' || folder === 'local') && !existsSync(path)) return;
    const giveUp = (): void => {
      this.hasGivenUp = true;
      this.close();
    };
    if (this.hasGivenUp || this.watchers.size >= MAX_FOLDERS) {
      giveUp();
      return;
    }
    const note = (_: string, name: string | null): void => {
      eventCount++;
      // An event about a watched folder itself comes under that folder's name.
      if (name === null || name === basename(path)) this.sources = undefined;
      else if (!folder && name === 'local') return;
      else if (mayHoldMemory(folder, name)) this.changed.add(folder ? `${folder}/${name}` : name);
    };
    try {
      this.watchers.set(folder, watch(path, { persistent: false }, note).on('error', giveUp));
    } catch {
      giveUp();
    }
  }
}
