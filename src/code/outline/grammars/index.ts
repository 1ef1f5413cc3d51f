import { cSharp } from './c-sharp.ts';
import { cpp } from './cpp.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { php } from './php.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

/** Each key is the name of the grammar's .wasm file, which `.config/build.mjs` must copy. */
export const GRAMMARS = { 'c-sharp': cSharp, cpp, go, java, php, python, ruby, rust };

export type GrammarName = keyof typeof GRAMMARS;
