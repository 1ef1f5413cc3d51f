import type { Agent } from '../agent.ts';
import { launch } from './launch.ts';

// https://opencode.ai/docs/cli
// It is not asked about a login: `auth list` starts version 2's background service, and a provider may need none.
export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  commands: ['opencode'],
  layout: () => import('./layout.ts'),
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^opencode/i,
  install: 'npm install -g @opencode/cli',
  launch,
  cannot: ['fork'],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^OPENCODE_DB/, apps: ['opencode'] },
  instructions: { files: ['AGENTS.md'], signs: ['.opencode', 'opencode.json', 'opencode.jsonc'] },
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
};
