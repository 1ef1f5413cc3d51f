import { join } from 'node:path';
import type { CommandFolder, McpConfig, McpFile, RuleFolder } from '../layout.ts';

// The project's file is Devin's, the newer of its two agents. The user's file is Cascade's.
// The project's path rests on a single public report.
const file: McpFile = {
  path: '.devin/mcp_config.json',
  key: ['mcpServers'],
  dialect: {
    http: { url: 'serverUrl' },
    sse: { url: 'serverUrl' },
    variables: { around: ['${env:', '}'] },
    off: ['disabled', true],
    tools: { except: 'disabledTools' },
  },
};

export const mcp: McpConfig = {
  project: () => [file],
  user: ({ home }) => ({ ...file, path: join(home, '.codeium', 'windsurf', 'mcp_config.json') }),
  needsUserFile: "Windsurf's Cascade loads no MCP servers from a project.",
};

/** Antigravity's rules have this format too. */
export const windsurfRules: RuleFolder = {
  path: '.windsurf/rules',
  extension: '.md',
  maxChars: 12_000,
  activations: {
    always: { trigger: 'always_on' },
    files: { trigger: 'glob' },
    described: { trigger: 'model_decision' },
    manual: { trigger: 'manual' },
  },
  globs: { key: 'globs', form: 'commas' },
};

export const rules = {
  folders: [windsurfRules, { ...windsurfRules, path: '.devin/rules', hidesOthers: true }],
  legacyFile: '.windsurfrules',
};
export const skills = ['.windsurf/skills', '.agents/skills', '.devin/skills'];
export const commands: CommandFolder[] = [{ path: '.windsurf/workflows', extension: '.md', maxChars: 12_000 }];
