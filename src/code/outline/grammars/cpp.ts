import type { SymbolKind } from '../declaration.ts';
import { blankMatches, type Found, field, type Grammar, type Node, valueKind } from './nodes.ts';

interface Declared {
  name: Node | null;
  owner?: string;
  isFunction: boolean;
}

/** Extracts the name from `*(*name)(int)` or `Outer<T>::name(int)`. */
function unwrap(declarator: Node | null): Declared {
  const scopes: string[] = [];
  let node = declarator;
  let isFunction = false;
  while (node && /_declarator$|^qualified_identifier$|^template_/.test(node.type)) {
    // The innermost declarator decides: `(*name)(int)` is a pointer, and `*name(int)` a function.
    if (/^(?:function|pointer|array)_/.test(node.type)) isFunction = node.type === 'function_declarator';
    const scope = field(node, 'scope');
    if (scope) scopes.push((field(scope, 'name') ?? scope).text);
    node = field(node, 'declarator') ?? field(node, 'name') ?? node.lastNamedChild;
  }
  return { name: node, owner: scopes.join('.') || undefined, isFunction: isFunction || node?.type === 'operator_cast' };
}

function withTemplate(node: Node): Node {
  const { parent } = node;
  return parent?.type === 'template_declaration' ? parent : node;
}

function declarators(kindOf: (declared: Declared) => SymbolKind): (node: Node) => Found[] {
  return (node) =>
    node.childrenForFieldName('declarator').map((declarator) => {
      const declared = unwrap(declarator);
      const body = field(node, 'body') ?? field(declarator, 'value') ?? field(field(node, 'type'), 'body');
      return { ...declared, kind: kindOf(declared), whole: withTemplate(node), body };
    });
}

/** `struct stat info;` names a type and does not define it. */
function typeWithBody(kind: SymbolKind): (node: Node) => Found[] {
  return (node) => (field(node, 'body') ? [{ ...unwrap(field(node, 'name')), kind, whole: withTemplate(node) }] : []);
}

const valuesAndPrototypes = declarators(({ name, isFunction }) => (isFunction ? 'function' : valueKind(name)));

/** In a function, `Lock guard(mutex);` reads like a prototype. */
function isLocal(node: Node): boolean {
  return /_statement$/.test(node.parent?.type ?? '');
}

function macro(node: Node): Found[] {
  return [{ kind: 'macro', name: field(node, 'name'), body: field(node, 'value') }];
}

// Macros are not expanded, and these uses of them hide the declaration that follows.
const MACRO = '[A-Z][A-Z\\d]*_[A-Z\\d_]+\\b';
const BETWEEN_KEYWORD_AND_NAME = `(?<=\\b(?:class|struct) )${MACRO}(?= [A-Za-z_]\\w*\\s*(?:final\\b|[:{]))`;
const ALONE_ON_A_LINE = `(?<=^[ \\t]{0,16})${MACRO}(?=[ \\t]*\\r?\\n\\s*[^\\s})\\],|=])`;
const BEFORE_A_DECLARATION = `(?<=^[ \\t]{0,16}(?:(?:static|inline|extern|friend) )?)${MACRO}(?= [A-Za-z_][\\w:<>]*[ *&]+[A-Za-z_~])`;
const AFTER_PARAMETERS = `(?<=\\) (?:const )?)${MACRO}(?=\\s*\\{)`;
const AFTER_A_DECLARATOR = `(?<=(?:\\w_|\\)|\\) const)\\s{1,16})(?<!(?:if|while|for) ?\\(.{0,200})${MACRO}\\([^()]{0,80}\\)(?=\\s*[;{])`;
const DECORATING_MACRO = new RegExp(
  `\\b(?=[A-Z])(?:${[BETWEEN_KEYWORD_AND_NAME, ALONE_ON_A_LINE, BEFORE_A_DECLARATION, AFTER_PARAMETERS, AFTER_A_DECLARATOR].join('|')})`,
  'gm',
);

export const cpp: Grammar = {
  prepare: (text) => blankMatches(text, DECORATING_MACRO),
  nodes: {
    namespace_definition: 'module',
    class_specifier: typeWithBody('class'),
    struct_specifier: typeWithBody('struct'),
    union_specifier: typeWithBody('struct'),
    enum_specifier: typeWithBody('enum'),
    enumerator: 'field',
    type_definition: declarators(() => 'type'),
    alias_declaration: 'type',
    concept_definition: 'type',
    function_definition: valuesAndPrototypes,
    declaration: (node) => (isLocal(node) ? [] : valuesAndPrototypes(node)),
    field_declaration: declarators(({ isFunction }) => (isFunction ? 'method' : 'field')),
    preproc_def: macro,
    preproc_function_def: macro,
  },
};
