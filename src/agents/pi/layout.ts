import { join } from 'node:path';
import type { CommandFolder, McpConfig, McpFile } from '../layout.ts';
import { piHome } from './store.ts';

const file: McpFile = {
  path: '.pi/mcp.json',
  key: ['mcpServers'],
  dialect: {
    cwd: true,
    http: { url: 'url' },
    variables: { around: ['${', '}'], bare: true },
    off: ['enabled', false],
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: (host) => ({ ...file, path: join(piHome(host), 'mcp.json') }),
};

export const skills = ['.pi/skills', '.agents/skills'];
export const commands: CommandFolder[] = [{ path: '.pi/prompts', extension: '.md', argumentsMark: '$ARGUMENTS' }];
