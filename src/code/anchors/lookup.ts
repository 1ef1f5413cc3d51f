import type { Anchor, AnchoredSymbol } from './anchor.ts';
import type { CodeView } from './view.ts';

/** The symbol of exactly this name, or else those whose name ends in it, as `Cart.total` does in `total`. */
export function symbolsNamed(symbols: AnchoredSymbol[], name: string): AnchoredSymbol[] {
  const exact = symbols.filter((symbol) => symbol.name === name);
  const ending = symbols.filter((one) => [one.name, ...one.aliases].some((whole) => `.${whole}`.endsWith(`.${name}`)));
  const primary = (found: AnchoredSymbol[]): AnchoredSymbol[] => found.filter(({ isSecondary }) => !isSecondary);
  return [primary(exact), primary(ending), exact].find(({ length }) => length > 0) ?? ending;
}

/** What an anchor names, in its file or in another version of it. An anchor without a hash may leave out the class. */
export async function definitionsAt(view: CodeView, anchor: Anchor, text?: string): Promise<AnchoredSymbol[]> {
  const { path, symbol = '', hash } = anchor;
  const symbols = await (text === undefined ? view.symbols(path) : view.symbolsIn(path, text));
  return hash ? symbols.filter(({ name }) => name === symbol) : symbolsNamed(symbols, symbol);
}

export async function isThere(view: CodeView, anchor: Anchor): Promise<boolean> {
  return anchor.symbol ? (await definitionsAt(view, anchor)).length > 0 : !view.lacks(anchor.path);
}

export async function isInCommit(view: CodeView, anchor: Anchor, commit: string): Promise<boolean> {
  const name = `${commit}:./${anchor.path}`;
  const text = anchor.symbol && view.history.contents.texts([name])[0];
  if (text === undefined) return view.history.contents.objects([name])[0] !== undefined;
  return (await definitionsAt(view, anchor, text)).length > 0;
}
