import type { Node } from 'web-tree-sitter';
import { findSpans } from '../lexer/index.ts';
import { lastAtOrBefore } from '../lines.ts';

// Anchors in users' files hold hashes of these tokens. A change here makes every one of them read as changed.
// A formatter's rewrite still counts, such as gofumpt's of `var a = 1` to `a := 1`. So may layout where the grammar
// misreads a file: C++ around macros, or TypeScript's generic call signatures without semicolons.

/** A token of code, or a mark where a group of them opens or closes. */
export interface Token {
  text: string;
  /** Where it starts. For a closing mark, the last character of its group. */
  at: number;
}

const OWN_NAME = '\x01';
const OPEN = '\x02';
const CLOSE = '\x03';

/** Punctuation that formatters add and drop. The group marks already carry its meaning. */
const PUNCTUATION = new Set([',', ';', '(', ')', '\n', '\0', '']);
const SKIPPED = /comment$|^(?:line_continuation|visibility_modifier|empty_statement)$/;
/** Formatters sort imports, and those at the top of a file are no part of a definition either. */
const IMPORT = /^(?:use_declaration|import_(?:from_)?statement)$/;
/** A single item's comma matters in these nodes, since `(a,)` is not `(a)`. */
const TUPLE = /^(?:tuple|tuple_expression|expression_list|expression_statement)$/;
/** Formatters quote and unquote the name that these start with. */
const KEYED = /^(?:pair|property_signature|method_definition|method_signature|enum_assignment)$/;
const DERIVE = /^#\[derive\(([\w\s,:]*)\)\]$/;
const BLOCK = /^(?:block|statement_block|compound_statement)$/;
const ARGUMENTS = /^(?:arguments|argument_list)$/;
/** `new Cart` and `class Cart:` mean the same with empty brackets. */
const TAKES_EMPTY_BRACKETS = /^(?:new_expression|class_definition)$/;
const STRING = /^(?:template_)?string$|^concatenated_string$|string_literal$/;
const HOLE = /^(?:template_substitution|interpolation)$/;
const NUMBER = /^(?:number|integer|float|(?:int|integer|float)_literal)$/;

const plainString = (text: string): string =>
  text
    .replace(/\\(?=['"`])/g, '')
    .replace(/\\[xuU][\dA-Fa-f]{2,8}/g, (code) => code.toLowerCase())
    .replace(/\n\s+/g, '\n');

/** Formatters lay out the CSS, HTML or GraphQL in a tagged template. */
const plainTemplate = (text: string): string =>
  plainString(text)
    .replace(/[\s,;]/g, '')
    .replaceAll("'", '"');

function plainNumber(text: string, type: string): string {
  const digits = text.toLowerCase().replaceAll('_', '').replace('e+', 'e').replace(/^0o/, '0');
  if (!/^\d*\.\d*(?:e-?\d+)?j?$/.test(digits)) return digits;
  const short = digits.replace(/^\./, '0.').replace(/(\.\d*?)0{0,30}(?=[ej]|$)/, '$1');
  // `1.0` is `1` only where all numbers are of one type.
  return type === 'number' ? short.replace(/\.(?!\d)/, '') : short;
}

/** A string's text and interpolations, whatever its quotes, and however a formatter has split or joined it. */
function partsOf(whole: Node): (string | Node)[] {
  const pieces = whole.type === 'concatenated_string' ? whole.namedChildren.filter((one) => !one.isExtra) : [whole];
  const parts: (string | Node)[] = [];
  let lastKind = '';
  for (const { text, startIndex, namedChildren } of pieces) {
    const [opener = '', quote = ''] = /^[A-Za-z]{0,3}("""|'''|["'`])/.exec(text) ?? [];
    const prefix = opener.toLowerCase();
    // The prefix counts, since bytes and raw strings are different values.
    const kind = [...'br'].filter((letter) => prefix.includes(letter)).join('');
    if (kind !== lastKind) parts.push(`${kind}\x04`);
    lastKind = kind;
    const literal = (from: number, to: number): string =>
      prefix.includes('f') ? text.slice(from, to).replace(/([{}])\1/g, '$1') : text.slice(from, to);
    let position = opener.length;
    for (const hole of namedChildren.filter(({ type }) => HOLE.test(type))) {
      parts.push(literal(position, hole.startIndex - startIndex), hole);
      position = hole.endIndex - startIndex;
    }
    parts.push(literal(position, text.length - quote.length));
  }
  return parts;
}

/** Nested nodes of the same chain kind are flattened into one chain. */
function chainKind(node: Node): string | undefined {
  const { type } = node;
  // Formatters drop the brackets from `a && (b && c)`.
  if (type === 'binary_expression')
    return /^(?:&&|\|\||\?\?)$/.exec(node.childForFieldName('operator')?.type ?? '')?.[0];
  // Brackets change how a grammar parses `await a as B` and Python's `list[A]`, so both forms get one kind.
  if (/^(?:await|as|satisfies)_expression$/.test(type)) return 'cast';
  return type === 'generic_type' || type === 'type_parameter' ? 'generic' : undefined;
}

function chainOf(node: Node, kind: string): Node[] {
  let inner = node;
  while (inner.type === 'parenthesized_expression' && inner.firstNamedChild)
    inner = inner.namedChildren.find((child) => !child.isExtra) ?? inner.firstNamedChild;
  return chainKind(inner) === kind ? inner.children.flatMap((child) => chainOf(child, kind)) : [node];
}

class Shape {
  readonly tokens: Token[] = [];

  constructor(private readonly text: string) {}

  /** Adds a node's tokens, and returns how many items that makes in its parent. */
  add(node: Node, parent: string, isFirst: boolean): number {
    const { type, startIndex: at } = node;
    if (SKIPPED.test(type) || IMPORT.test(type)) return 0;
    if (STRING.test(type) && node.isNamed) return this.addString(node, parent, isFirst);
    if (type === 'jsx_text') return this.push(at, ...node.text.split(/\s+/).filter(Boolean));
    if (type === 'jsx_expression' && /^\{\s*(["']) \1\s*\}$/.test(node.text)) return 0;
    if (type === 'regex_flags') return this.push(at, [...node.text].sort().join(''));
    // The body of a C macro is not parsed.
    if (type === 'preproc_arg') return this.push(at, node.text.replace(/\/\/.*|[\s\\"]/g, ''));
    // rustfmt joins two `derive`s into one.
    const derived = type === 'attribute_item' && DERIVE.exec(node.text)?.[1]?.match(/[\w:]+/g);
    if (derived) return this.push(at, ...derived);
    const kind = chainKind(node);
    const children = kind ? chainOf(node, kind) : node.children;
    if (children.length > 0) return this.addGroup(node, children, parent);
    const text = this.text.slice(at, node.endIndex);
    // `[0; 4]` is not `[0, 4]`.
    if (text === ';' && parent === 'array_expression') return this.push(at, text);
    const isLayout =
      (BLOCK.test(parent) && (text === '{' || text === '}')) ||
      (isFirst && text === '|' && parent !== 'closure_parameters');
    if (isLayout || PUNCTUATION.has(text)) return 0;
    return this.push(at, NUMBER.test(type) ? plainNumber(text, type) : text.replace(/^#\s+/, '#'));
  }

  private push(at: number, ...texts: string[]): number {
    for (const text of texts) this.tokens.push({ text, at });
    return texts.length;
  }

  /** A single item gets no group marks, so that redundant brackets do not change the hash. */
  private addGroup({ type, startIndex, endIndex }: Node, children: Node[], parent: string): number {
    const opening = { text: OPEN, at: startIndex };
    this.tokens.push(opening);
    const isCall = ARGUMENTS.test(type) && !TAKES_EMPTY_BRACKETS.test(parent);
    let count = isCall ? this.push(startIndex, '()') : 0;
    for (const [index, child] of children.entries()) count += this.add(child, type, index === 0);
    if (count < 2 && (type === 'tuple' || (TUPLE.test(type) && children.some((child) => child.type === ','))))
      count += this.push(endIndex - 1, ',');
    if (count > 1) this.push(endIndex - 1, CLOSE);
    else opening.text = '';
    return Math.min(count, 1);
  }

  private addString(node: Node, parent: string, isFirst: boolean): number {
    const isDocstring = parent === 'expression_statement';
    if (isDocstring) return 0;
    const plain = parent === 'call_expression' ? plainTemplate : plainString;
    let run = isFirst && KEYED.test(parent) ? '' : '"';
    for (const part of partsOf(node)) {
      if (typeof part === 'string') run += part;
      else {
        this.push(part.startIndex, plain(run));
        this.add(part, 'string', false);
        run = '"';
      }
    }
    return this.push(node.endIndex - 1, plain(run));
  }
}

/** What a syntax tree says, without its comments and without all that a formatter may change. */
export function tokensOfTree(root: Node, text: string): Token[] {
  const shape = new Shape(text);
  shape.add(root, '', false);
  return shape.tokens.filter((token) => token.text);
}

/** Like `tokensOfTree`, for a language without a grammar, where brackets have to stay. */
export function tokensOfText(path: string, text: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  for (const span of [...findSpans(path, text), { kind: 'comment', start: text.length, end: text.length }]) {
    for (const match of text.slice(position, span.start).matchAll(/[\w$\u0080-\uffff]+|[^\s,;]/g))
      tokens.push({ text: match[0], at: position + match.index });
    if (span.kind === 'string')
      tokens.push({ text: plainString(text.slice(span.start, span.end)).replaceAll("'", '"'), at: span.start });
    position = span.end;
  }
  return tokens;
}

const LEADING = new Set([OPEN, 'export', 'default', 'declare']);

/** The tokens of one definition. Its name and `export` are left out, so that it is recognised after a move. */
export function tokensBetween(tokens: Token[], start: number, end: number, name: string): string[] {
  let from = lastAtOrBefore(tokens, start - 1, ({ at }) => at) + 1;
  const texts: string[] = [];
  for (let token = tokens[from]; token && token.at < end; token = tokens[++from]) {
    if (texts.length > 0 || !LEADING.has(token.text)) texts.push(token.text === name ? OWN_NAME : token.text);
  }
  // In Go, the keyword may stand before a whole group instead.
  if (/^(?:var|const|type)$/.test(texts[0] ?? '') && texts[1] === OPEN && texts[2] === OWN_NAME) texts.splice(0, 2);
  while (texts.at(-1) === CLOSE) texts.pop();
  return texts;
}

export const isMark = (text: string): boolean => text === OPEN || text === CLOSE;
