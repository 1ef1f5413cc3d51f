import { groupBy, unique } from '../../util/index.ts';
import { type Definition, findDefinitions, qualifiedName } from '../outline/definitions.ts';
import { type AnchoredSymbol, anchorHash, tidySymbol } from './anchor.ts';
import { isMark, type Token, tokensBetween, tokensOfText, tokensOfTree } from './shape.ts';

/**
 * Overloads, and a getter with its setter, count as one symbol. A type does not change with the blocks that add
 * methods to it, nor a function with the test that is named after it.
 */
function toSymbol(name: string, namesakes: Definition[], tokens: Token[]): AnchoredSymbol {
  const own = namesakes.filter(({ kind, isSecondary }) => kind !== 'extension' && !isSecondary);
  const parts = (own.length > 0 ? own : namesakes).map((part) => ({ ...part, ...part.hashed }));
  const texts = parts.flatMap((part) => tokensBetween(tokens, part.start, part.end, part.name));
  const { kind, start, end, bodyStart } = parts.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
  const size = texts.filter((text) => !isMark(text)).length;
  const aliases = unique(namesakes.map((part) => tidySymbol(qualifiedName(part)))).filter((alias) => alias !== name);
  const isSecondary = namesakes.every((part) => part.isSecondary);
  return {
    name,
    aliases,
    isSecondary,
    kind,
    hash: anchorHash(texts.join('\0')),
    size,
    start,
    body: bodyStart ?? start,
    end,
  };
}

/** Parses a file, and hashes all that its outline lists. */
export async function hashSymbols(path: string, text: string): Promise<AnchoredSymbol[]> {
  let tokens: Token[] | undefined;
  const { definitions } = await findDefinitions(path, text, (root, source) => {
    try {
      tokens = tokensOfTree(root, source);
    } catch (error) {
      // Very deep nesting overflows the stack, and the plain tokens are used instead.
      if (!(error instanceof RangeError)) throw error;
    }
  });
  const all = tokens ?? tokensOfText(path, text);
  // Rust's `mod cart;` only points at a file.
  for (const one of definitions) one.isSecondary ||= one.kind === 'module' && text[one.end - 1] === ';';
  // Tests with the same title differ by their suites.
  const byName = groupBy(definitions, ({ name, kind, parent, namedParent }) =>
    tidySymbol(qualifiedName({ name, parent: kind === 'test' ? parent : namedParent })),
  );
  return [...byName].map(([name, namesakes]) => toSymbol(name, namesakes, all));
}

/** A file's hash serves only to recognise it in another place. */
export function hashFile(path: string, text: string): string {
  const tokens = tokensOfText(path, text).map((token) => token.text);
  return anchorHash(tokens.join('\0'));
}
