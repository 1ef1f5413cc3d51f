import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { lineNumberAt, nestingProblem, newlineOf } from '../../util/index.ts';
import { appendEntry, type Brackets, removeEntry, startsLine } from './brackets.ts';
import { indentAt, type KeyPath, type Span, type Syntax, splice } from './syntax.ts';

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };
/** A list of plain values that fits on a line, as formatters leave it. */
const SHORT_LIST = /\[\n(?:[ \t]*[^\s[{][^\n]{0,80}\n){1,8}?[ \t]*\](?=,?$)/gm;
const SHORT_LIST_CHARS = 80;

const spanOfNode = ({ offset, length }: Node): Span => ({ from: offset, to: offset + length });
const bracketsOf = (node: Node): Brackets => ({ ...spanOfNode(node), entries: (node.children ?? []).map(spanOfNode) });

/** Of two members with one name, the last counts. */
function indexOfChild({ children = [] }: Node, step: string | number): number {
  return typeof step === 'number' ? step : children.findLastIndex((member) => member.children?.[0]?.value === step);
}

function nodeAt(text: string, path: KeyPath): Node | undefined {
  return path.reduce(
    (node, step) => {
      const child = node?.children?.[indexOfChild(node, step)];
      return child?.type === 'property' ? child.children?.[1] : child;
    },
    parseTree(text, [], OPTIONS),
  );
}

/** One level of the file's indentation; undefined for a file that has everything on one line. */
function indentStep(text: string): string | undefined {
  const members = nodeAt(text, [])?.children ?? [];
  const lined = members.find(({ offset }) => startsLine(text, offset));
  return lined ? indentAt(text, lined.offset) : members.length === 0 ? '  ' : undefined;
}

function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentStep(text) || '  ')
    .replace(SHORT_LIST, (list) => {
      const joined = list.replace(/,\n\s*/g, ', ').replace(/\n\s*/g, '');
      return joined.length <= SHORT_LIST_CHARS ? joined : list;
    })
    .replaceAll('\n', newlineOf(text) + indent);
}

/** Adds a member just before its sibling `before`, for an object whose order counts. */
export function insertMember(text: string, path: KeyPath, value: string, before: string): string {
  const from = nodeAt(text, [...path.slice(0, -1), before])?.parent?.offset;
  if (from === undefined) return json.add(text, path.slice(0, -1), String(path.at(-1)), value);
  const space = startsLine(text, from) ? newlineOf(text) + indentAt(text, from) : ' ';
  return splice(text, { from, to: from }, `${JSON.stringify(path.at(-1))}: ${JSON.stringify(value)},${space}`);
}

export const json: Syntax = {
  parse(text: string): unknown {
    const tooDeep = nestingProblem(text);
    if (tooDeep) throw new Error(tooDeep);
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, OPTIONS);
    const [first] = errors;
    if (!first) return root ? getNodeValue(root) : {};
    throw new Error(`${printParseErrorCode(first.error)} on line ${lineNumberAt(text, first.offset)}`);
  },

  add(text: string, parent: KeyPath, name: string | undefined, value: unknown): string {
    const node = nodeAt(text, parent);
    if (!node) {
      const newline = newlineOf(text);
      return json.add(`${text}${/(?:^|[\r\n])$/.test(text) ? '' : newline}{}${newline}`, parent, name, value);
    }
    return appendEntry(text, bracketsOf(node), indentStep(text), (indent) => {
      const label = name === undefined ? '' : `${JSON.stringify(name)}:${text.includes('": ') || indent ? ' ' : ''}`;
      return label + render(text, value, indent);
    });
  },

  replace(text: string, path: KeyPath, value: unknown): string {
    const node = nodeAt(text, path);
    if (!node) return text;
    const hasOwnLine = startsLine(text, (node.parent?.type === 'property' ? node.parent : node).offset);
    return splice(text, spanOfNode(node), render(text, value, hasOwnLine ? indentAt(text, node.offset) : undefined));
  },

  remove(text: string, path: KeyPath): string {
    const parent = nodeAt(text, path.slice(0, -1));
    const step = path.at(-1);
    const index = parent && step !== undefined ? indexOfChild(parent, step) : -1;
    if (!parent || index < 0) return text;
    const removed = removeEntry(text, bracketsOf(parent), index);
    // Removing the member would expose an earlier one of the same name, so that is removed too.
    return typeof step === 'string' ? json.remove(removed, path) : removed;
  },

  spanOf(text: string, path: KeyPath): Span | undefined {
    const node = nodeAt(text, path);
    return node && spanOfNode(node);
  },
};
