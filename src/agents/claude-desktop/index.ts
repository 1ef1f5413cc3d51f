import type { Agent } from '../agent.ts';
import { dataFolders } from './store.ts';

// This is the app's chat. The app's Code tab is Claude Code, which `switch claude --surface desktop` opens.
export const claudeDesktop: Agent = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  commands: [],
  layout: () => import('./layout.ts'),
  registration: async () => (await import('./registration.ts')).registration,
  mcpClient: /^(?:claude-ai$|local-agent-mode)/i,
  install: 'see https://claude.ai/download',
  app: { dataFolders, cannotReadFiles: true },
  deepLink: {
    maxChars: 14_000,
    url: ({ prompt }) => `claude://claude.ai/new?q=${encodeURIComponent(prompt)}`,
  },
  unreadable: 'Claude Desktop keeps no transcript of its chats on this machine.',
  transcripts: () => import('./transcripts.ts'),
  traces: { variables: /^LOCALAPPDATA/, home: ['AppData/Local/Packages'], apps: ['Claude'] },
};
