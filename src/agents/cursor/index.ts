import type { Agent } from '../agent.ts';
import { appFolder } from '../reading/places.ts';

// https://cursor.com/docs/cli/reference/parameters
export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  // Other programs are called `agent` too.
  commands: ['cursor-agent', 'agent'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^cursor/i,
  install: 'see https://cursor.com/cli',
  // Cursor exits 0 whether or not the user is signed in.
  auth: {
    args: ['status', '--format', 'json'],
    read: ({ output }) =>
      /"isAuthenticated":\s*true/.test(output) ? 'yes' : /"isAuthenticated":\s*false/.test(output) ? 'no' : 'unknown',
  },
  launch: ({ prompt, resume, extraArgs }) => [...(resume ? ['--resume', resume.id] : []), ...extraArgs, prompt],
  cannot: ['fork'],
  app: { dataFolders: (host) => [appFolder(host, 'Cursor')], commands: ['cursor'] },
  deepLink: {
    maxChars: 8000,
    url: ({ prompt }) => `cursor://anysphere.cursor-deeplink/prompt?text=${encodeURIComponent(prompt)}`,
  },
  sentHook: (payload) => payload.cursor_version !== undefined,
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^(?:CURSOR_\w+_DIR|XDG_CONFIG_HOME)/, home: ['.cursor'], apps: ['Cursor', 'cursor'] },
  headless: () => import('./headless.ts'),
  instructions: { files: ['AGENTS.md', 'CLAUDE.md'], signs: ['.cursor', '.cursorrules'] },
};
