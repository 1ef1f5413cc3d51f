import type { Registration } from '../registration.ts';

export const registration: Registration = {
  plugin: { path: '.pi/extensions/mixai.js', template: 'integrate/pi-extension.js' },
  approvals: { hooks: 'Trust the project. Until then "pi -p" skips the extension and the server in silence.' },
};
