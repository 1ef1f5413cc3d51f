import type { Agent } from '../agent.ts';
import { withoutFileMentions } from '../gemini/index.ts';

// https://qwenlm.github.io/qwen-code-docs/
export const qwen: Agent = {
  id: 'qwen',
  name: 'Qwen Code',
  commands: ['qwen'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^qwen/i,
  install: 'npm install -g @qwen-code/qwen-code',
  launch: ({ prompt, resume, extraArgs }) => [
    ...(resume ? [`--resume=${resume.id}`] : []),
    `--prompt-interactive=${withoutFileMentions(prompt)}`,
    ...extraArgs,
  ],
  cannot: ['fork'],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^QWEN_(?:HOME|RUNTIME_DIR)/, home: ['.qwen'] },
  headless: () => import('./headless.ts'),
  relay: () => import('./relay.ts'),
  instructions: {
    files: ['AGENTS.md', 'QWEN.md'],
    setting: { path: '.qwen/settings.json', key: ['context', 'fileName'] },
    expandsImports: true,
    signs: ['QWEN.md', '.qwen'],
  },
};
