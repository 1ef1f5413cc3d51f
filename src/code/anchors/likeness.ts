import { similarity } from '../../git/index.ts';
import { type AnchoredSymbol, bareName } from './anchor.ts';
import { tokensOfText } from './shape.ts';

/** A definition in one version of its file. */
export interface Located {
  path: string;
  symbol: AnchoredSymbol;
  /** The text of its file. */
  text: string;
}

/** Shorter definitions than this are alike by chance, as two getters are. */
export const MIN_COMPARED_TOKENS = 24;

/** Puts each pair of adjacent tokens on a line, so that what `similarity` compares does not depend on the layout. */
export function tokenPairs(path: string, code: string, name: string): string {
  // A query or a prompt is one token, and most of its definition, so it is split into words.
  const tokens = tokensOfText(path, code).flatMap((token) => (token.text === name ? '_' : token.text.split(/\s+/)));
  return tokens.map((token, index) => `${tokens[index - 1] ?? ''} ${token}`.toLowerCase()).join('\n');
}

const pairsOf = ({ path, symbol, text }: Located, from: 'start' | 'body'): string =>
  tokenPairs(path, text.slice(symbol[from], symbol.end), bareName(symbol.name));

/** How alike two definitions are, from 0 to 1. Bodies count double, since unrelated functions often share a signature. */
export function likeness(a: Located, b: Located): number {
  if (a.symbol.hash === b.symbol.hash) return 1;
  const whole = similarity(pairsOf(a, 'start'), pairsOf(b, 'start'));
  const body = similarity(pairsOf(a, 'body'), pairsOf(b, 'body'));
  return Math.min(0.99, (whole + 2 * body) / 3);
}

export const ALIKE_NAMESAKE = 0.2;
const WITHIN = 0.3;
export const DISTINCTIVE = /\p{Ll}\p{Lu}|[^_]_\p{L}/u;

/** A function that was split up, or grew, is unlike what it was, but the smaller is mostly found in the larger. */
export function shareWithin(a: Located, b: Located): number {
  const [small, large] = a.symbol.size < b.symbol.size ? [a, b] : [b, a];
  const pairs = pairsOf(small, 'body').split('\n');
  const known = new Set(pairsOf(large, 'body').split('\n'));
  return small.symbol.size < MIN_COMPARED_TOKENS ? 0 : pairs.filter((pair) => known.has(pair)).length / pairs.length;
}

/** Two functions may share a name by chance. A multi-word type name, or a member with the same owner, rarely does. */
export function isSameNamesake(a: Located, b: Located): boolean {
  if (likeness(a, b) >= ALIKE_NAMESAKE) return true;
  const { name, kind } = a.symbol;
  return name.includes('.') || (DISTINCTIVE.test(name) && (kind !== 'function' || shareWithin(a, b) >= WITHIN));
}
