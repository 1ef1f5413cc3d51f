import { pluginValues } from '../plugins.ts';
import type { Plugin, Registration } from '../registration.ts';
import type { Variant } from './variant.ts';

export const pluginOf = ({ id, folders }: Variant): Plugin => ({
  path: `${folders[0]}/plugins/mixai.js`,
  template: 'integrate/opencode-plugin.js',
  values: pluginValues(id),
});

// OpenCode loads a project's plugins and servers without asking.
export const registrationOf = (variant: Variant): Registration => ({ plugin: pluginOf(variant), approvals: {} });
