import { join } from 'node:path';
import { type CommandFolder, listsServer, type McpConfig, type McpFile, type RuleFolder } from '../layout.ts';

// https://code.claude.com/docs/en/mcp
/** Copilot CLI and VS Code load this file too. */
export const sharedMcpFile: McpFile = {
  path: '.mcp.json',
  key: ['mcpServers'],
  dialect: {
    http: { type: 'http', url: 'url' },
    sse: { type: 'sse', url: 'url' },
    variables: { around: ['${', '}'], defaults: true, project: ['CLAUDE_PROJECT_DIR'] },
  },
};

const isListedOff =
  (at: string[]) =>
  (settings: unknown, server: string): boolean =>
    ['disabledMcpjsonServers', 'disabledMcpServers', 'deniedMcpServers'].some((key) =>
      listsServer(settings, [...at, key], server),
    ) || ['', '__*'].some((end) => listsServer(settings, [...at, 'permissions', 'deny'], `mcp__${server}${end}`));

export const mcp: McpConfig = {
  project: () => [sharedMcpFile],
  user: ({ env, home }) => ({ ...sharedMcpFile, path: join(env.CLAUDE_CONFIG_DIR || home, '.claude.json') }),
  switches: (host, root) => [
    ...[
      '.claude/settings.json',
      '.claude/settings.local.json',
      join(host.env.CLAUDE_CONFIG_DIR || join(host.home, '.claude'), 'settings.json'),
    ].map((path) => ({ path, isOff: isListedOff([]) })),
    { path: mcp.user(host).path, isOff: isListedOff(['projects', root.replaceAll('\\', '/')]) },
  ],
};

export const claudeRules: RuleFolder = {
  path: '.claude/rules',
  extension: '.md',
  activations: { always: {}, files: {} },
  globs: { key: 'paths', form: 'list' },
};

export const claudeCommands: CommandFolder = {
  path: '.claude/commands',
  extension: '.md',
  argumentsMark: '$ARGUMENTS',
  shellSyntax: /!`|```!/,
};

export const rules = { folders: [claudeRules] };
export const skills = ['.claude/skills'];
export const skillGrant = 'allowed-tools';
export const commands = [claudeCommands];
