import { lazy } from '../util/index.ts';

export const NOT_ASCII = /[\u0080-\uffff]/;

/** Unicode classes take milliseconds to parse and are slower to run, so they wait for a text that needs them. */
export function whenNeeded(source: string, flags: string): () => RegExp {
  return lazy(() => new RegExp(source, flags));
}
