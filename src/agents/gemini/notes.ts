import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { chatFolders } from './store.ts';

export function noteFolders(host: Host, folders: ProjectFolders): string[] {
  return chatFolders(host, folders.roots).flatMap(({ folder, cwd }) =>
    cwd && folders.contains(cwd) ? join(folder, '..', 'memory') : [],
  );
}
