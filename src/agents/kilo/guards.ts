import { guardsOf } from '../opencode/guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import { KILO } from './variant.ts';

// Any rule in its configuration outranks its ignore file, so copies go to the former.
export const guards = guardsOf(KILO, { ...ignoreFile('.kilocodeignore'), write: undefined });
