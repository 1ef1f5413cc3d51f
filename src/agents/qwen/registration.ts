import { commandHandler, type Registration } from '../registration.ts';
import { settingsFile } from './layout.ts';

export const registration: Registration = {
  hookFiles: [
    { ...settingsFile, key: ['hooks'], isGrouped: true, needsPlainCallOnWindows: true, handler: commandHandler },
  ],
  approvals: { server: 'Approve the server when it asks, and the tools at first use.' },
};
