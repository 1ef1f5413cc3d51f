import { commandHandler, type Registration } from '../registration.ts';

/** Codex allows no longer timeout at the end of a session. */
const LAST_TIMEOUT_SECONDS = 3;

export const registration: Registration = {
  hookFiles: [
    {
      path: '.codex/hooks.json',
      key: ['hooks'],
      // Codex warns at every start when both files have hooks.
      alternative: { path: '.codex/config.toml', key: ['hooks'] },
      isGrouped: true,
      handler: (command, { kind }) => ({
        ...commandHandler(command),
        ...(kind === 'session-end' && { timeout: LAST_TIMEOUT_SECONDS }),
        commandWindows: command.powershell,
      }),
    },
  ],
  predecessor: { blocksIn: 'AGENTS.md' },
  approvals: {
    hooks: 'Trust the folder, then approve the hooks when it starts. Until then "codex exec" skips them in silence.',
    server: 'Allow the tools at first use.',
  },
};
