import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../agent.ts';
import { geminiHome } from './home.ts';

// Gemini CLI would add the file to the prompt, with whatever secrets it holds.
export const withoutFileMentions = (prompt: string): string => prompt.replace(/(?<=^|[\s(])@(?=\S)/g, '\\@');

// https://geminicli.com/docs/cli/cli-reference
export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  commands: ['gemini'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^gemini.cli/i,
  install: 'npm install -g @google/gemini-cli',
  hasLogin: (host) => Boolean(host.env.GEMINI_API_KEY) || existsSync(join(geminiHome(host), 'oauth_creds.json')),
  // A bare prompt opens the terminal UI too. It goes first, because a list flag swallows whatever follows it.
  launch: ({ prompt, extraArgs }) => [withoutFileMentions(prompt), ...extraArgs],
  // With --resume, an opening prompt is sent before the history loads, and the next start deletes the conversation.
  cannot: ['resume', 'fork'],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^GEMINI_CLI_HOME/, home: ['.gemini'] },
  notes: () => import('./notes.ts'),
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
  instructions: {
    files: ['GEMINI.md'],
    setting: { path: '.gemini/settings.json', key: ['context', 'fileName'] },
    expandsImports: true,
    signs: ['GEMINI.md', '.gemini'],
  },
};
