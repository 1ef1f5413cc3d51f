import { join } from 'node:path';
import { claudeCommands, claudeRules, sharedMcpFile } from '../claude/layout.ts';
import { listsServer, type McpConfig, type RuleFolder } from '../layout.ts';

import { copilotHome } from './store.ts';

export const mcp: McpConfig = {
  project: () => [sharedMcpFile, { ...sharedMcpFile, path: '.github/mcp.json' }],
  user: (host) => ({
    path: join(copilotHome(host), 'mcp-config.json'),
    key: ['mcpServers'],
    dialect: { ...sharedMcpFile.dialect, cwd: true },
  }),
  switches: (host) =>
    [
      '.github/copilot/settings.json',
      '.github/copilot/settings.local.json',
      join(copilotHome(host), 'settings.json'),
    ].map((path) => ({
      path,
      isOff: (settings, server) => listsServer(settings, ['disabledMcpServers'], server) ?? false,
    })),
};

export const copilotRules: RuleFolder = {
  path: '.github/instructions',
  extension: '.instructions.md',
  activations: { always: { applyTo: '**' }, files: {} },
  globs: { key: 'applyTo', form: 'commas' },
};

export const rules = { folders: [copilotRules, claudeRules] };
export const skills = ['.github/skills', '.agents/skills', '.claude/skills'];
export const skillGrant = 'allowed-tools';
// Copilot has no commands of its own, but offers Claude Code's to its model.
export const commands = [{ ...claudeCommands, isReadOnly: true }];
