import type { Agent } from '../agent.ts';
import { stringOf } from '../reading/json.ts';
import { appFolder } from '../reading/places.ts';

// https://code.visualstudio.com/docs/configure/command-line
export const vscode: Agent = {
  id: 'vscode',
  name: 'VS Code',
  commands: ['code', 'code-insiders'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^(?:visual studio code|code - oss)/i,
  install: 'see https://code.visualstudio.com/docs/configure/command-line',
  opensApp: true,
  launch: ({ prompt, extraArgs }) => ['chat', '--mode', 'agent', ...extraArgs, prompt],
  cannot: ['resume', 'fork'],
  app: { dataFolders: (host) => [appFolder(host, 'Code')], commands: ['code'] },
  deepLink: {
    // No cap is documented. This one is Cursor's, which is built on the same editor.
    maxChars: 8000,
    url: ({ prompt }) => `vscode://GitHub.Copilot-Chat/chat?prompt=${encodeURIComponent(prompt)}`,
  },
  sentHook: (payload) => /github\.copilot-chat[\\/]/i.test(stringOf(payload.transcript_path)),
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: {
    variables: /^(?:VSCODE_PORTABLE|VSCODE_AGENT_FOLDER|WSL_DISTRO_NAME)/,
    home: ['.vscode-server', '.vscode-server-insiders', '.vscode-remote'],
    apps: ['Code', 'Code - Insiders', 'VSCodium'],
  },
  instructions: {
    files: ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'],
    signs: ['.github/copilot-instructions.md', '.github/instructions', '.vscode/mcp.json'],
  },
};
