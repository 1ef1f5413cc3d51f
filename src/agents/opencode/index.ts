import type { Agent } from '../agent.ts';
import { launch } from './launch.ts';
import { OPENCODE } from './variant.ts';

// https://opencode.ai/docs/cli
// It is not asked about a login: `auth list` starts version 2's background service, and a provider may need none.
export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  commands: ['opencode'],
  layout: async () => (await import('./layout.ts')).layoutOf(OPENCODE),
  guards: async () => (await import('./guards.ts')).guardsOf(OPENCODE),
  registration: async () => (await import('./registration.ts')).registrationOf(OPENCODE),
  mcpClient: /^opencode/i,
  install: 'npm install -g @opencode/cli',
  launch,
  cannot: ['fork'],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: async () => (await import('./transcripts.ts')).transcriptsOf(OPENCODE),
  traces: { variables: /^OPENCODE_DB/, apps: ['opencode'] },
  instructions: { files: ['AGENTS.md'], signs: ['.opencode', 'opencode.json', 'opencode.jsonc'] },
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
};
