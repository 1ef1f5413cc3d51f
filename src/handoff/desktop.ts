import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../agents/index.ts';
import { findExecutable, type Host } from '../util/index.ts';
import { runBriefly } from './programs.ts';

type CommandLine = [command: string, ...args: string[]];

const CLIPBOARDS: Partial<Record<NodeJS.Platform, CommandLine[]>> = {
  darwin: [['pbcopy']],
  // clip.exe would read the text in the console's code page.
  win32: [
    [
      'powershell',
      '-NoProfile',
      '-Command',
      '[Console]::InputEncoding=[Text.Encoding]::UTF8; Set-Clipboard ([Console]::In.ReadToEnd())',
    ],
  ],
};
const UNIX_CLIPBOARDS: CommandLine[] = [
  ['wl-copy'],
  ['xclip', '-selection', 'clipboard'],
  ['xsel', '--clipboard', '--input'],
];

/** Returns false when this machine has no working clipboard. */
export async function copyToClipboard(host: Host, text: string): Promise<boolean> {
  for (const [command, ...args] of CLIPBOARDS[host.platform] ?? UNIX_CLIPBOARDS)
    if (await succeeds(host, command, args, text)) return true;
  return false;
}

export function isAppInstalled(host: Host, { app }: Agent): boolean {
  if (!app) return false;
  return app.dataFolders(host).some((folder) => existsSync(folder)) || folderOpener(host, app) !== undefined;
}

/** The name of the installed program that opens the app on a folder. */
export function folderOpener(host: Host, app: Agent['app']): string | undefined {
  return app?.commands?.find((command) => findExecutable(host, command));
}

/** The child gets no pipe to hold open, since the app outlives the program that starts it. */
async function succeeds(host: Host, command: string, args: string[], input = ''): Promise<boolean> {
  const path = findExecutable(host, command);
  return path !== undefined && (await runBriefly(host, path, args, { input })).status === 0;
}

/** Opens a URL with the desktop's handler. Returns false when nothing could open it. */
export function openLink(host: Host, url: string): Promise<boolean> {
  if (host.platform !== 'win32') return succeeds(host, host.platform === 'darwin' ? 'open' : 'xdg-open', [url]);
  // cmd.exe would split the link at each `&`, and cut it at 8,191 characters.
  const args = ['-NoProfile', '-Command', 'Start-Process ([Console]::In.ReadToEnd())'];
  return succeeds(host, 'powershell', args, url);
}

const WINDOW_DELAY_MS = 1500;

/** Opens an agent's app on a folder, then its link. Returns false when neither could be done. */
export async function openApp(host: Host, agent: Agent, { cwd, url }: { cwd: string; url?: string }): Promise<boolean> {
  const opener = folderOpener(host, agent.app);
  const hasFolder = opener !== undefined && (await succeeds(host, opener, [cwd]));
  // Elsewhere than on macOS, a link that no app takes goes to the browser, or brings up a dialog.
  if (!url || !(host.platform === 'darwin' || isAppInstalled(host, agent))) return hasFolder;
  // An editor gives a link to the window in front, and its program returns before that window is there.
  if (hasFolder) await sleep(WINDOW_DELAY_MS);
  return (await openLink(host, url)) || hasFolder;
}
