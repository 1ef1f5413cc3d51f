import { join } from 'node:path';
import type { CommandFolder, McpConfig, McpFile } from '../layout.ts';
import { windsurfRules } from '../windsurf/layout.ts';

// It is not documented whether Antigravity expands variables, so none is written.
const file: McpFile = {
  path: '.agents/mcp_config.json',
  key: ['mcpServers'],
  dialect: {
    http: { url: 'serverUrl' },
    sse: { url: 'serverUrl' },
    off: ['disabled', true],
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: ({ home }) => ({ ...file, path: join(home, '.gemini', 'config', 'mcp_config.json') }),
  needsUserFile: "Some versions of Antigravity do not load a project's MCP servers.",
};

const ROOTS = ['.agents', '.agent'];

export const rules = { folders: ROOTS.map((root) => ({ ...windsurfRules, path: `${root}/rules` })) };
export const skills = ROOTS.map((root) => `${root}/skills`);
export const commands: CommandFolder[] = ROOTS.map((root) => ({
  path: `${root}/workflows`,
  extension: '.md',
  isReadOnly: true,
}));
