import type { Agent } from '../agent.ts';

// https://github.com/earendil-works/pi/tree/main/packages/coding-agent/docs
export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  commands: ['pi'],
  layout: () => import('./layout.ts'),
  guards: async () => (await import('./guards.ts')).guards,
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^pi$/i,
  install: 'npm install -g @earendil-works/pi-coding-agent',
  launch: ({ prompt, resume, extraArgs }) => [
    ...(resume ? [resume.fork ? '--fork' : '--session', resume.id] : []),
    ...extraArgs,
    '--',
    // Pi takes an argument that starts with @ for the name of a file, even after `--`.
    prompt.replace(/^@/, ' @'),
  ],
  hooks: async () => (await import('./hooks.ts')).hooks,
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^PI_CODING_AGENT_\w*DIR/, home: ['.pi'] },
  headless: () => import('./headless.ts'),
  relay: () => import('./relay.ts'),
  instructions: { files: ['AGENTS.md'], override: 'AGENTS.override.md', signs: ['.pi'] },
};
