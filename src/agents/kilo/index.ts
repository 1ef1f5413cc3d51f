import type { Agent } from '../agent.ts';
import { launch } from '../opencode/launch.ts';
import { KILO } from './variant.ts';

// Kilo is a fork of OpenCode 1, whose database, plugins and flags it keeps.
export const kilo: Agent = {
  id: 'kilo',
  name: 'Kilo',
  aliases: ['kilocode', 'kilo-code'],
  commands: ['kilo', 'kilocode'],
  layout: async () => (await import('../opencode/layout.ts')).layoutOf(KILO),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('../opencode/registration.ts')).registrationOf(KILO),
  mcpClient: /^kilo/i,
  install: 'npm install -g @kilocode/cli',
  launch,
  cannot: ['resume', 'fork'],
  hooks: async () => (await import('../opencode/hooks.ts')).hooks,
  transcripts: async () => (await import('../opencode/transcripts.ts')).transcriptsOf(KILO),
  traces: { variables: /^KILO_DB/, apps: ['kilo'] },
  instructions: { files: ['AGENTS.md'], signs: [...KILO.folders, 'kilo.json', 'kilo.jsonc'] },
  headless: () => import('./headless.ts'),
  relay: () => import('./relay.ts'),
};
