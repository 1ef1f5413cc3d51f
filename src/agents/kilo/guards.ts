import { guardsOf } from '../opencode/guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import { KILO } from './variant.ts';

// Any rule in Kilo's configuration outranks its ignore file, so copies go to the configuration.
export const guards = guardsOf(KILO, { ...ignoreFile('.kilocodeignore'), write: undefined });
