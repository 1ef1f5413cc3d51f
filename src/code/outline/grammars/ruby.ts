import type { SymbolKind } from '../declaration.ts';
import { childrenOfType, type Found, field, type Grammar, type Node } from './nodes.ts';

/** Matches calls that define methods named by their symbol arguments. */
const ATTRIBUTE_CALL = /^attr_(?:reader|writer|accessor)$/;
const METHOD_CALL = /^(?:define_method|alias_method|scope)$/;
const TEST_CALL = /^(?:describe|context|it|test|specify)$/;

function scoped(kind: SymbolKind): (node: Node) => Found[] {
  return (node) => {
    const name = field(node, 'name');
    return [{ kind, name: field(name, 'name') ?? name, owner: field(name, 'scope')?.text.replaceAll('::', '.') }];
  };
}

function call(node: Node): Found[] {
  const method = field(node, 'method')?.text ?? '';
  const values = field(node, 'arguments');
  if (TEST_CALL.test(method) && field(node, 'block')) {
    const title = values?.firstNamedChild;
    return [
      { kind: 'test', name: title?.type === 'string' ? title.firstNamedChild : title, body: field(node, 'block') },
    ];
  }
  if (field(node, 'receiver')) return [];
  if (ATTRIBUTE_CALL.test(method))
    return childrenOfType(values, 'simple_symbol').map((name) => ({ kind: 'field', name }));
  return METHOD_CALL.test(method) ? [{ kind: 'method', name: childrenOfType(values, 'simple_symbol')[0] }] : [];
}

function constant(node: Node): Found[] {
  const name = field(node, 'left');
  return name?.type === 'constant' ? [{ kind: 'constant', name, body: field(node, 'right') }] : [];
}

export const ruby: Grammar = {
  nodes: {
    module: scoped('module'),
    class: scoped('class'),
    method: (node) => [{ kind: node.parent?.type === 'program' ? 'function' : 'method', name: field(node, 'name') }],
    singleton_method: 'method',
    alias: 'method',
    assignment: constant,
    call,
  },
};
