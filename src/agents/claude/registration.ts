import { commandHandler, type Registration } from '../registration.ts';

export const registration: Registration = {
  // On Windows, Claude Code runs hooks in Git Bash. Other agents that load this file give them to PowerShell, where
  // they fail; those agents' own hooks still work.
  hookFiles: [
    {
      path: '.claude/settings.json',
      key: ['hooks'],
      alternative: { path: '.claude/settings.local.json', key: ['hooks'], isPersonal: true },
      isGrouped: true,
      handler: commandHandler,
    },
  ],
  predecessor: { blocksIn: 'CLAUDE.local.md' },
  approvals: {
    hooks: 'Trust the folder, if it asks.',
    server: 'Accept the server "mixai" ("No" is preselected), and allow its tools at first use.',
  },
};
