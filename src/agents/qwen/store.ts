import { join } from 'node:path';
import { expandHome, type Host } from '../../util/index.ts';
import { pathsIn } from '../reading/places.ts';

export const qwenHome = ({ env, home }: Host): string => expandHome(env.QWEN_HOME || join('~', '.qwen'), home);

const projectsFolder = (host: Host): string =>
  join(expandHome(host.env.QWEN_RUNTIME_DIR || qwenHome(host), host.home), 'projects');

export const locations = (host: Host): string[] => [projectsFolder(host)];

/** Where the conversations that start in `cwd` are. */
export function chatsFolder(host: Host, cwd: string): string {
  const name = (host.platform === 'win32' ? cwd.toLowerCase() : cwd).replace(/[^a-zA-Z0-9]/g, '-');
  return join(projectsFolder(host), name, 'chats');
}

/** Every project's transcripts. Each is named by its id, and a subagent's are in another folder. */
export function chatFiles(host: Host): string[] {
  return pathsIn(projectsFolder(host)).flatMap((project) => pathsIn(join(project, 'chats'), /^[\w-]+\.jsonl$/));
}
