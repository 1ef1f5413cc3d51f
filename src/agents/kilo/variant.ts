import type { Variant } from '../opencode/variant.ts';

export const KILO: Variant = {
  id: 'kilo',
  prefix: 'KILO',
  folders: ['.kilo', '.kilocode'],
  configNames: ['kilo.jsonc', 'kilo.json', 'opencode.jsonc', 'opencode.json'],
  schema: 'https://app.kilo.ai/config.json',
};

/** Kilo's daemon, if one runs, would neither see our environment nor end with us. */
export const IN_PROCESS = { KILO_NO_DAEMON: '1' };
