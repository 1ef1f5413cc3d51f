import { renderTemplate } from '../util/index.ts';

/** The values for the template of a plugin that calls `mixai hook AGENT`. */
export const pluginValues = (agent: string): Record<string, string> => ({
  agent,
  callMixai: renderTemplate('integrate/call-mixai.js', { agent }).trimEnd(),
});
