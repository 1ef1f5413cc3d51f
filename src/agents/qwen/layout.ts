import { join } from 'node:path';
import { claudeRules } from '../claude/layout.ts';
import { isExcluded } from '../gemini/layout.ts';
import type { CommandFolder, McpConfig, McpFile } from '../layout.ts';
import { qwenHome } from './store.ts';

/** Qwen Code rewrites a file that does not name its version. */
export const settingsFile: Pick<McpFile, 'path' | 'header'> = { path: '.qwen/settings.json', header: ['$version', 4] };

const file: McpFile = {
  ...settingsFile,
  key: ['mcpServers'],
  dialect: {
    cwd: true,
    http: { url: 'httpUrl' },
    sse: { url: 'url' },
    tools: { only: 'includeTools', except: 'excludeTools' },
    variables: { around: ['${', '}'], bare: true, project: ['QWEN_PROJECT_DIR'] },
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: (host) => ({ ...file, path: join(qwenHome(host), 'settings.json') }),
  switches: (host) => [file, mcp.user(host)].map(({ path }) => ({ path, isOff: isExcluded })),
};

export const rules = { folders: [{ ...claudeRules, path: '.qwen/rules' }] };
export const skills = ['.qwen/skills', '.agents/skills'];
export const skillGrant = 'allowedTools';
export const commands: CommandFolder[] = [
  { path: '.qwen/commands', extension: '.md', argumentsMark: '{{args}}', shellSyntax: /!\{/ },
];
