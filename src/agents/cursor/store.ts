import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { type Host, unique } from '../../util/index.ts';
import { appFolder } from '../reading/places.ts';

function cursorHomes({ env, home }: Host): string[] {
  // It is not documented what the variables move, so the usual place counts too.
  return unique([env.CURSOR_DATA_DIR, env.CURSOR_CONFIG_DIR, join(home, '.cursor')].flatMap((path) => path || []));
}

export function projectsFolders(host: Host): string[] {
  return cursorHomes(host).map((home) => join(home, 'projects'));
}

/** Where the CLI keeps the chats that began in `cwd`, each as `<id>/store.db`. */
export function cliChatFolders(host: Host, cwd: string): string[] {
  const hash = createHash('md5').update(cwd).digest('hex');
  const { XDG_CONFIG_HOME: xdg } = host.env;
  return [...cursorHomes(host), ...(xdg ? [join(xdg, 'cursor')] : [])].map((home) => join(home, 'chats', hash));
}

export function editorFolder(host: Host): string {
  return join(appFolder(host, 'Cursor'), 'User');
}

export function editorDatabase(host: Host): string {
  return join(editorFolder(host), 'globalStorage', 'state.vscdb');
}

export function locations(host: Host): string[] {
  return [...projectsFolders(host), editorDatabase(host)];
}
