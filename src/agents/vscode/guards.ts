import { guards as copilot } from '../copilot/guards.ts';
import { type Guards, ownSettings } from '../guards.ts';

export const guards: Guards = {
  subagents: copilot.subagents,
  hooks: (root) =>
    copilot.hooks(root).map((file) => ({ ...file, note: 'its local agent runs a hook whatever its matcher.' })),
  ownSettings: ownSettings(
    'permission',
    '.vscode/settings.json',
    ...['terminal', 'edits', 'urls'].map((tool) => `chat.tools.${tool}.autoApprove`),
  ),
};
