import { pluginValues } from '../plugins.ts';
import type { Registration } from '../registration.ts';

// Cline's hook scripts cannot brief the model at the start, so it gets a plugin, which it loads without asking.
export const registration: Registration = {
  plugin: { path: '.cline/plugins/mixai.js', template: 'integrate/cline-plugin.js', values: pluginValues('cline') },
  approvals: {},
};
