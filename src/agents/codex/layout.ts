import { join } from 'node:path';
import type { McpConfig, McpFile } from '../layout.ts';
import { codexHome } from './home.ts';

// https://developers.openai.com/codex/mcp
const file: McpFile = {
  path: '.codex/config.toml',
  key: ['mcp_servers'],
  dialect: {
    cwd: true,
    http: { url: 'url' },
    headers: 'http_headers',
    forwards: { env: 'env_vars', headers: 'env_http_headers', bearer: 'bearer_token_env_var' },
    off: ['enabled', false],
    tools: { only: 'enabled_tools', except: 'disabled_tools' },
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: (host) => ({ ...file, path: join(codexHome(host), 'config.toml') }),
};

export const rules = { folders: [], maxInstructionBytes: 32 * 1024 };
export const skills = ['.agents/skills', '.codex/skills'];
