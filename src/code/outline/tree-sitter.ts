import { setFlagsFromString } from 'node:v8';
import { Language, Parser } from 'web-tree-sitter';
import { lazy, memoize } from '../../util/index.ts';
import { readWasm } from '../wasm.ts';
import type { Declaration, Parsed } from './declaration.ts';
import { GRAMMARS, type GrammarName } from './grammars/index.ts';
import type { Found, Grammar, Node } from './grammars/nodes.ts';

/** Recovery from errors can take minutes on text that is not code at all. */
const MAX_PARSE_MS = 10_000;

const startRuntime = lazy((): Promise<void> => {
  // Optimising a grammar costs more than a short process wins back, and Node waits for it before it exits.
  setFlagsFromString('--liftoff-only');
  return Parser.init({ wasmBinary: readWasm('web-tree-sitter') });
});

const parserFor = memoize(async (name: string): Promise<Parser> => {
  await startRuntime();
  const language = await Language.load(readWasm(`tree-sitter-${name}`));
  return new Parser().setLanguage(language);
});

/** Gives `read` a text's tree, and frees it afterwards. The result is undefined when the parser gives up. */
export async function withTree<T>(grammar: string, text: string, read: (root: Node) => T): Promise<T | undefined> {
  const parser = await parserFor(grammar);
  const deadline = performance.now() + MAX_PARSE_MS;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) parser.reset();
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}

export function parseWithGrammar(
  name: GrammarName,
  text: string,
  visit?: (root: Node, text: string) => void,
): Promise<Parsed | undefined> {
  const grammar: Grammar = GRAMMARS[name];
  return withTree(name, grammar.prepare?.(text) ?? text, (root) => {
    visit?.(root, text);
    const declarations = root.descendantsOfType(Object.keys(grammar.nodes)).flatMap((node) => {
      const rule = grammar.nodes[node.type];
      if (!rule || !node.isNamed) return [];
      const found = typeof rule === 'string' ? [{ kind: rule, name: node.childForFieldName('name') }] : rule(node);
      return found.flatMap((each) => toDeclaration({ whole: node, body: node.childForFieldName('body'), ...each }));
    });
    return { declarations, hasErrors: root.hasError };
  });
}

function toDeclaration({ kind, name, whole, first = whole, body, owner }: Found): Declaration[] {
  if (!name?.text || !whole || !first) return [];
  // Ruby writes some names as symbols.
  const colon = name.type === 'simple_symbol' ? 1 : 0;
  const range = { start: first.startIndex, end: whole.endIndex, bodyStart: body?.startIndex };
  return [{ kind, name: name.text.slice(colon), nameStart: name.startIndex + colon, owner, ...range }];
}
