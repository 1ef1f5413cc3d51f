import {
  type BinaryExpression,
  type BindingElement,
  type CallExpression,
  type ModuleDeclaration,
  Node,
  Project,
  type PropertySignature,
  SyntaxKind,
  ts,
  type VariableDeclaration,
} from 'ts-morph';
import { lazy } from '../../util/index.ts';
import type { Declaration, Parsed, SymbolKind } from './declaration.ts';

const KINDS = new Map<SyntaxKind, SymbolKind>([
  [SyntaxKind.ClassDeclaration, 'class'],
  [SyntaxKind.InterfaceDeclaration, 'interface'],
  [SyntaxKind.TypeAliasDeclaration, 'type'],
  [SyntaxKind.EnumDeclaration, 'enum'],
  [SyntaxKind.EnumMember, 'field'],
  [SyntaxKind.FunctionDeclaration, 'function'],
  [SyntaxKind.MethodDeclaration, 'method'],
  [SyntaxKind.MethodSignature, 'method'],
  [SyntaxKind.GetAccessor, 'method'],
  [SyntaxKind.SetAccessor, 'method'],
]);

const TEST_CALL = /^(?:describe|suite|test|it)(?:\.(?:only|skip|concurrent|serial|describe|each)\b|$)/;
const EXPORT_OR_PROTOTYPE = /^(?:(?:module\.)?exports|([\w$.]+)\.prototype)$/;
/** These wrappers return a function. `useMemo`, `setTimeout` and most others that take a callback return a value. */
const FUNCTION_WRAPPER = /(?:^|\.)(?:use\w*(?:Callback|Event)|memo|memoize|forwardRef|debounce|throttle|once|cache)$/;

/** Only syntax is read: a type checker would need the project's dependencies, and seconds. */
const project = lazy(() => new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true }));

export function parseTypeScript(path: string, text: string): Parsed {
  const name = `source${/(?:\.d)?\.[cm]?[jt]sx?$/i.exec(path)?.[0] ?? '.ts'}`;
  // ts-morph drops a byte order mark, which would shift every offset.
  const file = project().createSourceFile(name, text.replace(/^\uFEFF/, ' '), { overwrite: true });
  try {
    const declarations: Declaration[] = [];
    // A long chain of calls or sums would overflow the stack of `forEachDescendant`.
    const pending: Node[] = [file];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const declaration = describe(node);
      if (declaration) declarations.push(declaration);
      node.forEachChild((child) => void pending.push(child));
    }
    // The parser's own errors have no public accessor short of a whole program.
    const { parseDiagnostics } = file.compilerNode as ts.SourceFile & { parseDiagnostics: unknown[] };
    return { declarations, hasErrors: parseDiagnostics.length > 0 };
  } finally {
    file.forget();
  }
}

function describe(node: Node): Declaration | undefined {
  const kind = KINDS.get(node.getKind());
  if (kind) {
    const name = (node as Node & { getNameNode(): Node | undefined }).getNameNode();
    return name ? declare(kind, node, name) : declareDefault(kind, node);
  }
  if (Node.isModuleDeclaration(node)) return describeModule(node);
  if (Node.isConstructorDeclaration(node))
    return declare('method', node, node.getFirstChildByKind(SyntaxKind.ConstructorKeyword));
  if (Node.isFunctionExpression(node) && !isNamedByItsHolder(node))
    return asSecondary(declare('function', node, node.getNameNode()));
  if (Node.isVariableDeclaration(node) || Node.isBindingElement(node)) return describeVariable(node);
  if (Node.isPropertyDeclaration(node))
    return declare(callableKind(node.getInitializer()) ?? 'field', node, node.getNameNode());
  if (Node.isParameterDeclaration(node) && node.isParameterProperty())
    return asSecondary(declare('field', node, node.getNameNode()));
  if (Node.isPropertySignature(node)) return describeMemberOfType(node);
  if (Node.isPropertyAssignment(node) && isNamedObject(node.getParent())) {
    const declaration = declare(callableKind(node.getInitializer()) ? 'method' : 'field', node, node.getNameNode());
    return asSecondary(declaration, Node.isIdentifier(node.getInitializer()));
  }
  if (Node.isExportAssignment(node) && !Node.isIdentifier(node.getExpression()))
    return declareDefault(callableKind(node.getExpression()) ?? 'constant', node);
  if (Node.isBinaryExpression(node) && node.getOperatorToken().isKind(SyntaxKind.EqualsToken))
    return describeAssignment(node);
  return Node.isCallExpression(node) ? describeTest(node) : undefined;
}

function declare(kind: SymbolKind, whole: Node, name: Node | undefined, node = whole): Declaration | undefined {
  if (!name || name.getWidth() === 0) return undefined;
  const quote = isText(name) ? 1 : 0;
  return {
    name: name.getText().slice(quote, name.getWidth() - quote),
    kind,
    nameStart: name.getStart() + quote,
    start: whole.getStart(),
    end: whole.getEnd(),
    bodyStart: bodyStart(node.compilerNode),
  };
}

const isText = ({ compilerNode }: Node): boolean =>
  ts.isStringLiteralLike(compilerNode) || ts.isTemplateExpression(compilerNode);

const asSecondary = (declaration: Declaration | undefined, isSecondary = true): Declaration | undefined =>
  declaration && { ...declaration, isSecondary };

function declareDefault(kind: SymbolKind, node: Node): Declaration | undefined {
  const keyword = Node.isExportable(node)
    ? node.getDefaultKeyword()
    : node.getFirstChildByKind(SyntaxKind.DefaultKeyword);
  return asSecondary(declare(kind, node, keyword));
}

function bodyStart(node: ts.Node): number | undefined {
  const { body, members, initializer } = node as { body?: ts.Node; members?: ts.TextRange; initializer?: ts.Node };
  if (initializer) return bodyStart(initializer) ?? initializer.pos;
  if (ts.isTypeAliasDeclaration(node)) return bodyStart(node.type);
  if (ts.isExportAssignment(node)) return bodyStart(node.expression) ?? node.expression.pos;
  return body && ts.isModuleDeclaration(body) ? bodyStart(body) : (body?.pos ?? members?.pos);
}

function describeMemberOfType(node: PropertySignature): Declaration | undefined {
  const holder = node.getParent();
  const isDirect = Node.isInterfaceDeclaration(holder) || Node.isTypeAliasDeclaration(holder.getParent());
  if (!isDirect && !node.getFirstAncestor(Node.isTypeAliasDeclaration)) return undefined;
  return asSecondary(declare('field', node, node.getNameNode()), !isDirect);
}

/** `namespace a.b {}` is one declaration, though the compiler nests two. */
function describeModule(node: ModuleDeclaration): Declaration | undefined {
  const declaration = Node.isModuleDeclaration(node.getParent())
    ? undefined
    : declare('module', node, node.getNameNode());
  if (!declaration || !node.hasNamespaceKeyword()) return asSecondary(declaration);
  return { ...declaration, name: node.getName() };
}

const isCast = (node: Node): node is Node & { getExpression(): Node } =>
  Node.isAsExpression(node) || Node.isSatisfiesExpression(node) || Node.isParenthesizedExpression(node);

function callableKind(value: Node | undefined): 'function' | 'class' | undefined {
  if (value && isCast(value)) return callableKind(value.getExpression());
  if (Node.isClassExpression(value)) return 'class';
  if (Node.isCallExpression(value) && FUNCTION_WRAPPER.test(value.getExpression().getText()))
    return callableKind(value.getArguments()[0]);
  return Node.isArrowFunction(value) || Node.isFunctionExpression(value) ? 'function' : undefined;
}

/** `const a = function b() {}` is listed once, as `a`. */
function isNamedByItsHolder(node: Node): boolean {
  const holder = node.getFirstAncestor((above) => !isCast(above) && !Node.isCallExpression(above));
  return !!holder && !ts.isFunctionLike(holder.compilerNode) && /function|method/.test(describe(holder)?.kind ?? '');
}

function describeVariable(node: VariableDeclaration | BindingElement): Declaration | undefined {
  const root = Node.isBindingElement(node)
    ? node.getParentWhile((above) => /Binding|VariableDeclaration$/.test(above.getKindName()))
    : node;
  if (!Node.isVariableDeclaration(root) || !Node.isIdentifier(node.getNameNode())) return undefined;
  const list = root.getParentIfKind(SyntaxKind.VariableDeclarationList);
  if (!list || isImport(root.getInitializer())) return undefined;
  const statement = list.getParentIfKind(SyntaxKind.VariableStatement);
  const isTopLevel = Node.isSourceFile(statement?.getParent()) || Node.isModuleBlock(statement?.getParent());
  const valueKind = list.getFlags() & ts.NodeFlags.Const ? 'constant' : 'variable';
  const kind = callableKind(node.getInitializer()) ?? (isTopLevel ? valueKind : undefined);
  const isAlone = root === node && list.getDeclarations().length === 1;
  const declaration = kind && declare(kind, (isAlone && statement) || node, node.getNameNode(), node);
  const isInner = !Node.isSourceFile(statement?.getParent()) && !statement?.getModifiers().length;
  const isSecondary = root !== node || (isInner && kind === valueKind);
  return declaration && { ...declaration, isSecondary, hashed: { start: root.getStart(), end: root.getEnd() } };
}

const isImport = (value: Node | undefined): boolean => /^(?:require|await import)\(/.test(value?.getText() ?? '');

/** A key of `const routes = {…}` or `module.exports = {…}` defines a name. A key of an argument only uses one. */
function isNamedObject(object: Node): boolean {
  const holder = object.getFirstAncestor((node) => !isCast(node));
  if (Node.isBinaryExpression(holder)) return holder.getLeft().getText() === 'module.exports';
  return Node.isVariableDeclaration(holder) ? describeVariable(holder) !== undefined : Node.isExportAssignment(holder);
}

/** CommonJS and prototypes define names by assignment: `exports.x = …`, `Type.prototype.x = …`, `app.x = () => {}`. */
function describeAssignment(node: BinaryExpression): Declaration | undefined {
  const [left, right, statement] = [node.getLeft(), node.getRight(), node.getParent()];
  if (!Node.isPropertyAccessExpression(left) || !Node.isExpressionStatement(statement)) return undefined;
  const holder = left.getExpression().getText();
  const known = EXPORT_OR_PROTOTYPE.exec(holder);
  const callable = callableKind(right);
  const isTopLevel = Node.isSourceFile(statement.getParent());
  if (holder === 'module') {
    const ownName = Node.isNameable(right) ? right.getNameNode() : undefined;
    const declaration = callable && declare(callable, statement, ownName, right);
    return asSecondary(declaration, !isTopLevel);
  }
  if (!(callable ? known || isTopLevel : known && !Node.isIdentifier(right))) return undefined;
  const declaration = declare(callable ?? 'constant', statement, left.getNameNode(), right);
  return declaration && { ...declaration, owner: known ? known[1] : holder, isSecondary: !isTopLevel };
}

function describeTest(call: CallExpression): Declaration | undefined {
  const [title, ...rest] = call.getArguments();
  if (!title || !isText(title) || !rest.some(callableKind) || !TEST_CALL.test(call.getExpression().getText()))
    return undefined;
  const declaration = declare('test', call, title);
  return declaration && { ...declaration, bodyStart: title.getEnd(), isSecondary: true };
}
