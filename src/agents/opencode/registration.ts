import type { Plugin, Registration } from '../registration.ts';

export const PLUGIN: Plugin = { path: '.opencode/plugins/mixai.js', template: 'integrate/opencode-plugin.js' };

// OpenCode loads a project's plugins and servers unasked.
export const registration: Registration = { plugin: PLUGIN, approvals: {} };
