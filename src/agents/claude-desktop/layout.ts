import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { McpConfig } from '../layout.ts';
import { appFolder } from '../reading/places.ts';
import { dataFolders } from './store.ts';

export const mcp: McpConfig = {
  project: () => [],
  user: (host) => {
    const folder = dataFolders(host).find((path) => existsSync(path)) ?? appFolder(host, 'Claude');
    // The app expands no variables, and an entry with a URL can stop it from starting.
    return { path: join(folder, 'claude_desktop_config.json'), key: ['mcpServers'], dialect: {} };
  },
  needsUserFile: 'Claude Desktop has no projects.',
};
