import { join } from 'node:path';
import { dig } from '../../util/index.ts';
import { type CommandFolder, listsServer, type McpConfig, type McpFile } from '../layout.ts';

import { geminiHome } from './home.ts';

// https://geminicli.com/docs/tools/mcp-server
const file: McpFile = {
  path: '.gemini/settings.json',
  key: ['mcpServers'],
  dialect: {
    cwd: true,
    http: { url: 'httpUrl' },
    sse: { type: 'sse', url: 'url' },
    tools: { only: 'includeTools', except: 'excludeTools' },
    variables: {
      around: ['${', '}'],
      defaults: true,
      bare: true,
      project: ['GEMINI_PROJECT_DIR', 'CLAUDE_PROJECT_DIR'],
    },
  },
};

/** Qwen Code has these lists too. */
export const isExcluded = (settings: unknown, server: string): boolean =>
  listsServer(settings, ['mcp', 'excluded'], server) || listsServer(settings, ['mcp', 'allowed'], server) === false;

export const mcp: McpConfig = {
  project: () => [file],
  user: (host) => ({ ...file, path: join(geminiHome(host), 'settings.json') }),
  switches: (host) => [
    ...[file, mcp.user(host)].map(({ path }) => ({ path, isOff: isExcluded })),
    {
      path: join(geminiHome(host), 'mcp-server-enablement.json'),
      isOff: (settings, server) => dig(settings, server.toLowerCase(), 'enabled') === false,
    },
  ],
};

export const skills = ['.gemini/skills', '.agents/skills'];
export const commands: CommandFolder[] = [
  { path: '.gemini/commands', extension: '.toml', argumentsMark: '{{args}}', shellSyntax: /!\{/ },
];
