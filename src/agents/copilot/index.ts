import type { Agent } from '../agent.ts';
import { stringOf } from '../reading/json.ts';

// https://docs.github.com/en/copilot/reference/cli-command-reference
export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot CLI',
  commands: ['copilot'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^(?:github.)?copilot/i,
  install: 'npm install -g @github/copilot',
  // Any other login is in the keychain or beside the settings, where mixai does not look.
  hasLogin: ({ env }) => Boolean(env.COPILOT_GITHUB_TOKEN || env.COPILOT_PROVIDER_BASE_URL),
  launch: ({ prompt, resume, extraArgs }) => [...(resume ? [`--resume=${resume.id}`] : []), '-i', prompt, ...extraArgs],
  cannot: ['fork'],
  // The variable alone would also match an agent that Copilot started, but Claude Code and Codex send no timestamp.
  sentHook: (payload, env) =>
    /session-state[\\/][^\\/]+[\\/]events\.jsonl$/.test(stringOf(payload.transcript_path)) ||
    typeof payload.timestamp === 'number' ||
    (env.COPILOT_CLI !== undefined && !payload.transcript_path),
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^COPILOT_HOME/, home: ['.copilot'] },
  headless: () => import('./headless.ts'),
  native: () => import('./native.ts'),
  relay: () => import('./relay.ts'),
  instructions: {
    files: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'],
    repeatsImportsIn: ['CLAUDE.md'],
    signs: ['.github/copilot-instructions.md', '.github/instructions'],
  },
};
