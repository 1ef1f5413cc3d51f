import { HOOK_TIMEOUT_SECONDS, type Registration } from '../registration.ts';

export const registration: Registration = {
  hookFiles: [
    {
      path: '.cursor/hooks.json',
      key: ['hooks'],
      header: ['version', 1],
      // On Windows, Cursor pipes the payload to the first word of the command. By public reports it starts PowerShell
      // with `-ExecutionPolicy Bypass`, so npm's mixai.ps1 runs.
      needsPlainCallOnWindows: true,
      handler: ({ posix }, { matcher }) => ({
        command: posix,
        ...(matcher && { matcher }),
        timeout: HOOK_TIMEOUT_SECONDS,
      }),
    },
  ],
  predecessor: { rule: '.cursor/rules/mixai-memory.mdc' },
  approvals: { hooks: 'Trust the workspace.', server: 'Enable the server "mixai" in its MCP settings.' },
};
