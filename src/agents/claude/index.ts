import type { Agent } from '../agent.ts';

// https://code.claude.com/docs/en/cli-reference
export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  commands: ['claude'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^claude.code/i,
  install: 'npm install -g @anthropic-ai/claude-code',
  auth: {
    args: ['auth', 'status'],
    read: ({ output }) =>
      /"loggedIn":\s*true/.test(output) ? 'yes' : /"loggedIn":\s*false/.test(output) ? 'no' : 'unknown',
  },
  // The prompt goes first, because a list flag such as --allowedTools swallows whatever follows it.
  launch: ({ prompt, resume, extraArgs }) => [
    prompt,
    ...(resume ? ['--resume', resume.id] : []),
    ...(resume?.fork ? ['--fork-session'] : []),
    ...extraArgs,
  ],
  deepLink: {
    maxChars: 14_000,
    url: ({ prompt, cwd }) => `claude://code/new?q=${encodeURIComponent(prompt)}&folder=${encodeURIComponent(cwd)}`,
  },
  limitWarning:
    'If Claude Code is still open, press Esc there or close it: it resumes by itself when its limit resets, and would then edit the same files.',
  instructions: {
    files: ['CLAUDE.md', '.claude/CLAUDE.md'],
    fallback: 'AGENTS.md',
    expandsImports: true,
    signs: ['CLAUDE.md', '.claude'],
  },
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^CLAUDE_CONFIG_DIR/, home: ['.claude'] },
  notes: () => import('./notes.ts'),
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
};
