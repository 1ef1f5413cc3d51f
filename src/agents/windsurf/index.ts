import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findExecutable, type Host } from '../../util/index.ts';
import type { Agent } from '../agent.ts';
import { appFolder } from '../reading/places.ts';

const isRenamed = (host: Host): boolean =>
  existsSync(join(appFolder(host, 'Devin'), 'User')) || findExecutable(host, 'devin-desktop') !== undefined;

// Windsurf is now Devin Desktop, whose local agent is the `devin` program. https://docs.devin.ai/cli
// It has no headless run, because the plain text of `devin -p` tells neither its conversation nor a limit.
export const windsurf: Agent = {
  id: 'windsurf',
  name: 'Windsurf',
  aliases: ['devin'],
  commands: ['devin'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^(?:windsurf|cascade|devin)/i,
  install: 'see https://docs.devin.ai/cli',
  auth: {
    args: ['auth', 'status'],
    read: ({ output }) => (/not logged in/i.test(output) ? 'no' : output.includes('Logged in') ? 'yes' : 'unknown'),
  },
  // Without `--` the prompt may be taken for a subcommand.
  launch: ({ prompt, resume, extraArgs }) => [...(resume ? ['-r', resume.id] : []), ...extraArgs, '--', prompt],
  cannot: ['fork'],
  app: {
    dataFolders: (host) => ['Windsurf', 'Devin'].map((name) => join(appFolder(host, name), 'User')),
    commands: ['devin-desktop', 'windsurf'],
  },
  deepLink: {
    // No cap is documented. This one is Cursor's, which is built on the same editor.
    maxChars: 8000,
    url: ({ host, prompt }) =>
      `${isRenamed(host) ? 'devin://cascade' : 'windsurf://cascade/newChat'}?prompt=${encodeURIComponent(prompt)}`,
  },
  unreadable: "Windsurf keeps Cascade's conversations encrypted.",
  sentHook: (payload, env) => env.DEVIN_PROJECT_DIR !== undefined && payload.permission_mode === undefined,
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { home: ['.windsurf'], apps: ['devin'] },
  loadLimit: { files: /(?:^|\/)\.(?:windsurf|devin)\/rules\//, size: 12_000, unit: 'characters' },
  instructions: { files: ['AGENTS.md'], signs: ['.windsurf', '.windsurfrules', '.devin'] },
};
