import type { Agent } from '../agent.ts';
import { appFolder } from '../reading/places.ts';

// https://github.com/google-antigravity/antigravity-cli
// It has no command that tells whether the user is signed in, and its app has no deep link.
export const antigravity: Agent = {
  id: 'antigravity',
  name: 'Antigravity',
  aliases: ['agy'],
  commands: ['agy'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^(?:antigravity|agy$)/i,
  install: 'see https://antigravity.google/download',
  launch: ({ prompt, resume, extraArgs }) => [
    ...(resume ? ['--conversation', resume.id] : []),
    ...extraArgs,
    '-i',
    prompt,
  ],
  cannot: ['fork'],
  app: {
    dataFolders: (host) => ['Antigravity', 'Antigravity IDE'].map((name) => appFolder(host, name)),
    // Since 2.0 `antigravity` is the agent's app, and the editor has the other names.
    commands: ['antigravity-ide', 'agy-ide', 'antigravity'],
  },
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { home: ['.gemini'] },
  headless: () => import('./headless.ts'),
  loadLimit: { files: /(?:^|\/)\.agents?\/rules\//, size: 24_000, unit: 'bytes' },
  instructions: { files: ['AGENTS.md', 'GEMINI.md'], signs: ['.agent', '.agents/rules', '.agents/workflows'] },
};
