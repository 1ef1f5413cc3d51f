import { join } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';
import { withHome } from '../reading/places.ts';

export const qwenHome = (host: Host): string => withHome(host, host.env.QWEN_HOME || join('~', '.qwen'));

const projectsFolder = (host: Host): string =>
  join(withHome(host, host.env.QWEN_RUNTIME_DIR || qwenHome(host)), 'projects');

export const locations = (host: Host): string[] => [projectsFolder(host)];

/** Where the conversations that start in `cwd` are. */
export function chatsFolder(host: Host, cwd: string): string {
  const name = (host.platform === 'win32' ? cwd.toLowerCase() : cwd).replace(/[^a-zA-Z0-9]/g, '-');
  return join(projectsFolder(host), name, 'chats');
}

/** Every project's transcripts. Each is named by its id, and a subagent's are in another folder. */
export function chatFiles(host: Host): string[] {
  return listFolder(projectsFolder(host)).flatMap((project) => {
    const folder = join(projectsFolder(host), project.name, 'chats');
    return listFolder(folder).flatMap(({ name }) => (/^[\w-]+\.jsonl$/.test(name) ? join(folder, name) : []));
  });
}
