import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The system's Chromium, with the workspace's home. No name resolves, so it reaches nothing. */
export function launchChromium(workspace) {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error('This needs chromium on PATH: apt-get install chromium');
  const env = { HOME: workspace.home, PATH: '/usr/bin:/bin' };
  return chromium.launch({ executablePath, env, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
}
