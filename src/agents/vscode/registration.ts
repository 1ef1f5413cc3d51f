import { commandHandler, type Registration } from '../registration.ts';

export const registration: Registration = {
  hookFiles: [
    {
      path: '.github/hooks/mixai-vscode.json',
      key: ['hooks'],
      header: ['version', 1],
      // VS Code's two engines name the command for Windows differently.
      handler: (command) => ({
        ...commandHandler(command),
        windows: command.powershell,
        powershell: command.powershell,
      }),
    },
  ],
  approvals: {
    hooks: 'Trust the workspace. Hooks are a preview, which an organisation can turn off.',
    server: 'Trust the server "mixai" when it first starts.',
  },
};
