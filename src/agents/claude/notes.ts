import { isAbsolute, join } from 'node:path';
import { expandHome, type Host, readText } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { asString } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { readObjects } from '../reading/lines.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { claudeHome, folderName, projectsFolder, transcriptsIn } from './store.ts';

function startedIn(transcript: string): string | undefined {
  for (const { cwd } of readObjects(transcript)) if (typeof cwd === 'string') return cwd;
  return undefined;
}

/** `shop-api` and `shop/api` get the same folder, so its conversations show which project it belongs to. */
function isAnotherProjects(host: Host, folder: string, folders: ProjectFolders): boolean {
  let hasOthers = false;
  for (const path of transcriptsIn(folder)) {
    const cwd = skipIfUnreadable(host, path, () => startedIn(path));
    if (cwd && folders.contains(cwd)) return false;
    hasOthers ||= cwd !== undefined;
  }
  return hasOthers;
}

/** Only the user's own settings may move the folder: a repository's must not lead a read outside it. */
function movedFolder(host: Host): string[] {
  const path = join(claudeHome(host), 'settings.json');
  const setting = asString(skipIfUnreadable(host, path, () => parseSettings(readText(path)))?.autoMemoryDirectory);
  const folder = setting && expandHome(setting, host.home);
  return folder && isAbsolute(folder) ? [folder] : [];
}

// https://code.claude.com/docs/en/memory#auto-memory
export function noteFolders(host: Host, folders: ProjectFolders): string[] {
  const usual = folders.roots
    .map((root) => join(projectsFolder(host), folderName(root.normalize('NFC'))))
    .filter((folder) => !isAnotherProjects(host, folder, folders))
    .map((folder) => join(folder, 'memory'));
  return [...usual, ...movedFolder(host)];
}
