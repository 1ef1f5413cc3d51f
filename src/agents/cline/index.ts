import type { Agent } from '../agent.ts';
import { withoutMentions } from './mentions.ts';

/** With one of these flags, Cline runs the prompt and exits. */
const ONE_SHOT = ['--json', '--yolo', '-y'];

// https://docs.cline.bot/cline-cli
export const cline: Agent = {
  id: 'cline',
  name: 'Cline',
  commands: ['cline'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^@?cline/i,
  install: 'npm install -g cline',
  launch: ({ prompt, extraArgs }) => [
    ...(extraArgs.some((arg) => ONE_SHOT.includes(arg)) ? [] : ['--tui']),
    ...extraArgs,
    '--',
    withoutMentions(prompt),
  ],
  // Cline drops the prompt when it opens a session.
  cannot: ['resume', 'fork'],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^CLINE_(?:SESSION_DATA_|DATA_)?DIR/, home: ['.cline'] },
  instructions: { files: ['AGENTS.md'], signs: ['.cline', '.clinerules'] },
  headless: () => import('./headless.ts'),
  relay: () => import('./relay.ts'),
};
