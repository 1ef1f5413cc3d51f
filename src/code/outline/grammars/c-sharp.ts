import { blankMatches, childrenOfType, type Found, field, type Grammar, type Node } from './nodes.ts';

/** The grammar allows these directives only between members, but people write them inside a declaration too. */
const CONDITIONAL = /^[ \t]*#[ \t]*(?:if|elif|else|endif)\b.*/gm;

function fields(node: Node): Found[] {
  const kind = childrenOfType(node, 'modifier').some(({ text }) => text === 'const') ? 'constant' : 'field';
  return childrenOfType(childrenOfType(node, 'variable_declaration')[0], 'variable_declarator').map((declarator) => ({
    kind,
    name: field(declarator, 'name'),
    body: declarator.namedChild(1),
  }));
}

export const cSharp: Grammar = {
  prepare: (text) => blankMatches(text, CONDITIONAL),
  nodes: {
    namespace_declaration: 'module',
    class_declaration: 'class',
    record_declaration: 'class',
    struct_declaration: 'struct',
    interface_declaration: 'interface',
    enum_declaration: 'enum',
    enum_member_declaration: 'field',
    delegate_declaration: 'type',
    method_declaration: 'method',
    constructor_declaration: 'method',
    destructor_declaration: 'method',
    operator_declaration: (node) => [{ kind: 'method', name: field(node, 'operator') }],
    local_function_statement: 'function',
    property_declaration: (node) => [
      { kind: 'field', name: field(node, 'name'), body: field(node, 'accessors') ?? field(node, 'value') },
    ],
    event_declaration: 'field',
    field_declaration: fields,
    event_field_declaration: fields,
  },
};
