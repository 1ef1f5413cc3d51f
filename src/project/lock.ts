import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  hasOwnerMark,
  isAbandoned,
  listFolder,
  makeFolder,
  OWNER_ONLY,
  ownerMark,
  realPath,
  removeFile,
  UserError,
  unique,
} from '../util/index.ts';
import { fallbackFolder } from './private-state.ts';
import type { Project } from './project.ts';
import { localPath } from './store.ts';

const TOUCH_EVERY_MS = 2000;
// This is longer than the timeout of `isAbandoned`, so an abandoned ticket only delays the lock.
const MAX_WAIT_MS = 90_000;
const MAX_PAUSE_MS = 60;

/** Another process's ticket for the same lock. No name is ever used twice, so clearing away a dead one is safe. */
function findRival(project: Project, folder: string, lock: string, own: string): string | undefined {
  // A process in a sandbox puts its ticket in the worktree. Neither kind of process clears away the other's.
  const folders = [project.privateFolder, fallbackFolder(project)].map((parent) => join(parent, 'locks'));
  for (const entry of unique(folders)
    .filter((one) => realPath(one) === one)
    .flatMap(listFolder)) {
    const path = join(entry.parentPath, entry.name);
    if (path === own || !entry.isFile() || !hasOwnerMark(entry.name)) continue;
    if (!isAbandoned(path)) {
      if (entry.name.startsWith(`${lock}.`)) return path;
    } else if (entry.parentPath === folder) removeFile(path);
  }
  return undefined;
}

/** Each process creates a ticket, then looks for another. If two do so at once, at least one sees the other's. */
async function takeTicket(project: Project, lock: string): Promise<string> {
  const folder = localPath(project, 'locks');
  makeFolder(folder, OWNER_ONLY);
  const start = performance.now();
  for (let attempt = 1; ; attempt++) {
    const ticket = join(folder, `${lock}.${ownerMark()}`);
    let rival = findRival(project, folder, lock, ticket);
    if (!rival) {
      writeFileSync(ticket, '', { flag: 'wx', mode: OWNER_ONLY });
      rival = findRival(project, folder, lock, ticket);
      if (!rival) return ticket;
      removeFile(ticket);
    }
    if (performance.now() - start > MAX_WAIT_MS)
      throw new UserError(`Another mixai holds ${rival}.`, 'Wait for it to finish, and run the command again.');
    await new Promise((done) => setTimeout(done, Math.random() * Math.min(5 * attempt, MAX_PAUSE_MS)));
  }
}

/** Runs `work` while no other process holds the lock of this name. It waits, so a hook must not use it. */
export async function withLock<T>(project: Project, name: string, work: () => T | Promise<T>): Promise<T> {
  const ticket = await takeTicket(project, name);
  const touching = setInterval(() => {
    try {
      utimesSync(ticket, new Date(), new Date());
    } catch {
      clearInterval(touching);
      project.host.warn(`Another mixai took over the "${name}" lock during a slow step.`);
    }
  }, TOUCH_EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(touching);
    removeFile(ticket);
  }
}
