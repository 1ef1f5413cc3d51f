import { type Guards, ownSettings } from '../guards.ts';

// Pi has subagents, permissions and hooks only through extensions, which are code.
export const guards: Guards = {
  ownSettings: [
    { kind: 'hook', path: '.pi/extensions' },
    ...ownSettings('permission', '.pi/settings.json', 'defaultTools'),
  ],
};
