// Loading every agent's reader takes half as long as a search of the store. This tells first which are worth loading.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../util/index.ts';
import { appFolder, xdgDataFolder } from './reading/places.ts';

interface Traces {
  /** Matches the variables that can move its data anywhere. */
  variables?: RegExp;
  /** Folders in the home folder. */
  home?: string[];
  /** Folders where apps keep their data. */
  apps?: string[];
}

/** A test holds these to each reader's `locations`. */
const TRACES: Record<string, Traces> = {
  claude: { variables: /^CLAUDE_CONFIG_DIR/, home: ['.claude'] },
  codex: { variables: /^CODEX_HOME/, home: ['.codex'] },
  cursor: { variables: /^(?:CURSOR_\w+_DIR|XDG_CONFIG_HOME)/, home: ['.cursor'], apps: ['Cursor', 'cursor'] },
  antigravity: { home: ['.gemini'] },
  gemini: { variables: /^GEMINI_CLI_HOME/, home: ['.gemini'] },
  copilot: { variables: /^COPILOT_HOME/, home: ['.copilot'] },
  opencode: { variables: /^OPENCODE_DB/, apps: ['opencode'] },
  windsurf: { home: ['.windsurf'], apps: ['devin'] },
  vscode: {
    variables: /^(?:VSCODE_PORTABLE|VSCODE_AGENT_FOLDER|WSL_DISTRO_NAME)/,
    home: ['.vscode-server', '.vscode-server-insiders', '.vscode-remote'],
    apps: ['Code', 'Code - Insiders', 'VSCodium'],
  },
  'claude-desktop': { variables: /^LOCALAPPDATA/, home: ['AppData/Local/Packages'], apps: ['Claude'] },
};

/** False only for an agent that has surely left nothing on this machine. */
export function mayHaveRun(host: Host, agent: string): boolean {
  const { variables, home = [], apps = [] } = TRACES[agent] ?? { variables: /^/ };
  const folders = [
    ...home.map((name) => join(host.home, name)),
    ...apps.flatMap((name) => [appFolder(host, name), xdgDataFolder(host, name)]),
  ];
  return folders.some(existsSync) || Object.keys(host.env).some((name) => variables?.test(name));
}

export const mayAnyHaveRun = (host: Host): boolean => Object.keys(TRACES).some((agent) => mayHaveRun(host, agent));
