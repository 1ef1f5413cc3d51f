import { join } from 'node:path';
import type { McpConfig } from '../layout.ts';
import { dataFolder } from './store.ts';

export const mcp: McpConfig = {
  project: () => [],
  user: (host) => ({
    path: host.env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(host), 'settings', 'cline_mcp_settings.json'),
    key: ['mcpServers'],
    dialect: {
      http: { type: 'streamableHttp', url: 'url' },
      sse: { type: 'sse', url: 'url' },
      off: ['disabled', true],
    },
  }),
  needsUserFile: 'Cline loads no MCP servers from a project.',
};

export const skills = ['.cline/skills', '.agents/skills', '.claude/skills', '.clinerules/skills'];
