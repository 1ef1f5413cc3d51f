import type { Transcripts } from '../agent.ts';
import { allowance } from './limits.ts';
import { list } from './list.ts';
import { read } from './read.ts';
import { locations } from './store.ts';
import { usage } from './usage.ts';
import type { Variant } from './variant.ts';

export const transcriptsOf = (variant: Variant): Transcripts => ({
  allowance: allowance.bind(null, variant),
  list: list.bind(null, variant),
  read,
  locations: locations.bind(null, variant),
  usage,
});
