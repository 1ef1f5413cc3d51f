import { similarity } from '../../git/index.ts';
import type { AnchoredSymbol } from './anchor.ts';
import { bareName } from './anchor.ts';
import { tokensOfText } from './shape.ts';

/** A definition in one version of its file. */
export interface Located {
  path: string;
  symbol: AnchoredSymbol;
  /** Of its file. */
  text: string;
}

/** Shorter definitions are alike by chance, as two getters are. */
export const MIN_COMPARED_TOKENS = 24;

/** Each two tokens in a row on a line, so that what `similarity` compares does not depend on the layout. */
function tokenPairs({ path, symbol, text }: Located, from: number): string {
  const name = bareName(symbol.name);
  // A query or a prompt is one token, and most of its definition, so it goes by its words.
  const tokens = tokensOfText(path, text.slice(from, symbol.end)).flatMap((token) =>
    token.text === name ? '_' : token.text.split(/\s+/),
  );
  return tokens.map((token, index) => `${tokens[index - 1] ?? ''} ${token}`.toLowerCase()).join('\n');
}

/** From 0 to 1. Bodies count double, since unrelated functions often share a signature. */
export function likeness(a: Located, b: Located): number {
  if (a.symbol.hash === b.symbol.hash) return 1;
  const whole = similarity(tokenPairs(a, a.symbol.start), tokenPairs(b, b.symbol.start));
  const body = similarity(tokenPairs(a, a.symbol.body), tokenPairs(b, b.symbol.body));
  return Math.min(0.99, (whole + 2 * body) / 3);
}

export const ALIKE_NAMESAKE = 0.2;
const WITHIN = 0.3;
export const DISTINCTIVE = /\p{Ll}\p{Lu}|[^_]_\p{L}/u;

/** A function that was split up, or grew, is unlike what it was, but the smaller is mostly found in the larger. */
export function shareWithin(a: Located, b: Located): number {
  const [small, large] = a.symbol.size < b.symbol.size ? [a, b] : [b, a];
  const pairs = tokenPairs(small, small.symbol.body).split('\n');
  const known = new Set(tokenPairs(large, large.symbol.body).split('\n'));
  return small.symbol.size < MIN_COMPARED_TOKENS ? 0 : pairs.filter((pair) => known.has(pair)).length / pairs.length;
}

/** Two functions may share a name by chance. A type with a name of several words, or a member with its owner's, hardly does. */
export function isSameNamesake(a: Located, b: Located): boolean {
  if (likeness(a, b) >= ALIKE_NAMESAKE) return true;
  const { name, kind } = a.symbol;
  return name.includes('.') || (DISTINCTIVE.test(name) && (kind !== 'function' || shareWithin(a, b) >= WITHIN));
}
