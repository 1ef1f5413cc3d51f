import { join } from 'node:path';
import type { WantedHook } from '../hooks.ts';
import { commandHandler, type Registration } from '../registration.ts';

const isCascades = ({ name }: WantedHook): boolean => name.includes('_');

export const registration: Registration = {
  hookFiles: [
    {
      path: '.windsurf/hooks.json',
      key: ['hooks'],
      takes: isCascades,
      handler: ({ posix, powershell }) => ({ command: posix, powershell, show_output: false }),
    },
    {
      path: '.devin/hooks.v1.json',
      key: [],
      alternative: { path: '.devin/config.json', key: ['hooks'] },
      isGrouped: true,
      takes: (hook) => !isCascades(hook),
      needsPlainCallOnWindows: true,
      handler: commandHandler,
    },
  ],
  userInstructions: ({ home }) => join(home, '.codeium', 'windsurf', 'memories', 'global_rules.md'),
  approvals: { server: 'Allow the tools, if it asks.' },
};
