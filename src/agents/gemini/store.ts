import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { type Host, listFolder, readText } from '../../util/index.ts';
import { asObject, parseObject } from '../reading/json.ts';
import { chatsIn } from '../reading/listing.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { geminiHome } from './home.ts';

function projectsFolder(host: Host): string {
  return join(geminiHome(host), 'tmp');
}

export function locations(host: Host): string[] {
  return [projectsFolder(host)];
}

/** Each project's folder of chats, and where Gemini CLI was started. Older stores name only a hash of that path. */
export function chatFolders(host: Host, roots: string[] = []): { folder: string; cwd?: string }[] {
  const read = (path: string): string | undefined => skipIfUnreadable(host, path, () => readText(path));
  const registry = asObject(parseObject(read(join(geminiHome(host), 'projects.json')) ?? '')?.projects);
  const paths = new Map<unknown, string>([
    ...roots.map((root) => [createHash('sha256').update(root).digest('hex'), root] as const),
    ...Object.entries(registry).map(([path, slug]) => [slug, path] as const),
  ]);
  return listFolder(projectsFolder(host)).map(({ name }) => ({
    folder: join(projectsFolder(host), name, 'chats'),
    cwd: read(join(projectsFolder(host), name, '.project_root'))?.trim() || paths.get(name),
  }));
}

export function subagentChats(path: string, sessionId: string): string[] {
  return /^[\w-]+$/.test(sessionId) ? chatsIn(join(dirname(path), sessionId)) : [];
}
