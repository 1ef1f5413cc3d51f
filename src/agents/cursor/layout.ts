import { join } from 'node:path';
import type { CommandFolder, McpConfig, McpFile, RuleFolder } from '../layout.ts';

// https://cursor.com/docs/context/mcp
const file: McpFile = {
  path: '.cursor/mcp.json',
  key: ['mcpServers'],
  dialect: {
    http: { url: 'url' },
    sse: { url: 'url' },
    variables: { around: ['${env:', '}'], folders: true },
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: ({ home }) => ({ ...file, path: join(home, file.path) }),
};

const onDemand = { alwaysApply: false };
const folder: RuleFolder = {
  path: '.cursor/rules',
  extension: '.mdc',
  activations: { always: { alwaysApply: true }, files: onDemand, described: onDemand, manual: onDemand },
  globs: { key: 'globs', form: 'unquoted' },
};

export const rules = { folders: [folder], legacyFile: '.cursorrules' };
export const skills = ['.cursor/skills', '.agents/skills'];
export const commands: CommandFolder[] = [{ path: '.cursor/commands', extension: '.md', isPlain: true }];
