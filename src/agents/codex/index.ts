import type { Agent } from '../agent.ts';
import { readLogin } from './login.ts';

// https://developers.openai.com/codex/cli/reference
export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  commands: ['codex'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^codex/i,
  install: 'npm install -g @openai/codex',
  auth: { args: ['login', 'status'], read: readLogin },
  launch: ({ prompt, resume, extraArgs }) => [
    ...extraArgs,
    ...(resume ? [resume.fork ? 'fork' : 'resume', resume.id] : []),
    // --image takes a list, and would swallow the prompt.
    ...(extraArgs.includes('-i') || extraArgs.includes('--image') ? ['--'] : []),
    prompt,
  ],
  deepLink: {
    maxChars: 8000,
    url: ({ prompt, cwd }) => `codex://new?prompt=${encodeURIComponent(prompt)}&path=${encodeURIComponent(cwd)}`,
  },
  loadLimit: {
    files: /(?:^|\/)AGENTS(?:\.override)?\.md$/,
    size: 32 * 1024,
    unit: 'bytes',
    setting: { file: '.codex/config.toml', key: 'project_doc_max_bytes' },
  },
  instructions: { files: ['AGENTS.md'], override: 'AGENTS.override.md', signs: ['AGENTS.md', '.codex'] },
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^CODEX_HOME/, home: ['.codex'] },
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
};
