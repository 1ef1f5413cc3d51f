import { expect, test } from 'vitest';
import { formatAnchor, parseAnchor } from '../../src/code/anchors/anchor.ts';
import { hashSymbols } from '../../src/code/anchors/symbols.ts';

async function hashOf(extension, code) {
  const symbol = (await hashSymbols(`a.${extension}`, code)).find(({ name }) => /(?:^|\.)[fF]$/.test(name));
  if (!symbol) throw new Error(`No f in ${code}`);
  return symbol.hash;
}

test.each([
  ['ts', 'function f() { return new Cart }', 'export default function f() {\n  return new Cart();\n}'],
  ['ts', 'const f = (a) => a && b || c', 'let z;\nexport const f = a =>\n  (a && b) || c;\nlet y'],
  ['ts', "type F = 'a' | 'b'", 'type F =\n  | "a"\n  | "b";'],
  ['ts', "const f = { 'a': 'it\\'s', b: 0XFF }", 'const f = { a: "it\'s", b: 0xff, }'],
  ['ts', 'interface F { a: 1, b(): 2 }', 'interface F {\n  a: 1;\n  b(): 2;\n}'],
  [
    'ts',
    'class A { @x f() { if (a) b() } }',
    'class A {\n  @x\n  // why\n  f() {\n    if (a) {\n      b();\n    }\n  }\n}',
  ],
  ['js', 'function f() { return `a${b+c}` }', 'function f() {\n  return `a${b + c}`;\n}'],
  [
    'tsx',
    'const F = () => <p>one two <b>x</b></p>',
    'const F = () => (\n  <p>\n    one\n    two{" "}\n    <b>x</b>\n  </p>\n);',
  ],
  ['vue', '<script>function f() { a() }</script>', '<p/>\n<script>\nfunction f() {\n  a();\n}\n</script>'],
  [
    'py',
    "def f(): return a, 'b' 'c', f'{d}'",
    'def f():\n    return (\n        a,\n        "bc",\n        f"{d}",\n    )\n',
  ],
  ['py', 'class F():\n  x = a + \\\n    b', 'class F:\n    """Why."""\n\n    x = a + b\n'],
  [
    'rs',
    'fn f() { match a { A => b(), B => { c() } } }',
    'pub(crate) fn f() {\n match a {\n | A => { b() }\n B => c(),\n }\n}',
  ],
  ['rs', 'struct F { a: u8 }\nimpl F { fn a() {} }', 'struct F {\n    a: u8,\n}\nimpl F { fn b() {} }'],
  ['js', 'const f = () => a && (b && (c || (d || e)))', 'const f = () => a && b && (c || d || e)'],
  ['js', 'const f = [5., 1.50E+3, /a/mg]', 'const f = [5, 1.5e3, /a/gm]'],
  ['js', 'const f = css`a{color:${b}}`', 'const f = css`\n  a {\n    color: ${b};\n  }\n`'],
  ['ts', "const f = { 'a'() {} }", 'const f = { a() {} }'],
  ['py', 'def f(): a(f"b {c} d")', 'def f():\n  a(\n    (\n      "b "\n      f"{c} d"\n    )\n  )'],
  ['py', 'f = f"{{a}} {b}"', 'f = "{a} " f"{b}"'],
  ['py', "f = br'a b', '\\xFF'", 'f = (rb"a " rb"b", "\\xff")'],
  ['py', 'f = 1,', 'f = (1,)'],
  ['py', 'class A:\n  a = f = 1', 'class A:\n  a = (\n    f\n  ) = 1'],
  ['rs', 'fn f() { use a::{c, B}; use b::d; c() }', 'fn f() { use b::d; use a::{B, c}; c() }'],
  ['rs', '#[derive(A)]\n#[derive(B)]\nstruct F;', '#[derive(A, B)]\nstruct F;'],
  ['go', 'package a\nconst f = 0755', 'package a\nconst f = 0o755'],
  ['c', '#define F(a) a+1\n', '#define F(a) \\\n  a + 1\n'],
  ['c', '#  define F 1\n', '#define F 1\n'],
  ['go', 'package a\nvar f = b(1)', 'package a\nvar (\n\tf = b(1)\n\tg = 2\n)'],
  ['ts', 'const f = async () => await a() as B', 'const f = async () => (await a()) as B'],
  ['py', 'def f() -> dict[str, t.Any] | None: pass', 'def f() -> (\n  dict[str, t.Any] | None\n): pass'],
  ['java', 'class A { int f() { return 1; } }', 'class A {\n  // why\n  int f()\n  {\n    return (1);\n  }\n}'],
  ['kt', 'fun f(a: Int) {\n  b(a, 1)\n}', 'fun f(\n  a: Int,\n) {\n  // why\n  b(a,1);\n}'],
])('layout does not count in %s: %s', async (extension, one, other) => {
  expect(await hashOf(extension, other)).toBe(await hashOf(extension, one));
});

test.each([
  ['ts', 'const f = () => (a + b) * c', 'const f = () => a + b * c'],
  ['ts', 'const f = () => a()', 'const f = () => a'],
  ['ts', 'const f = () => a(b(c), d)', 'const f = () => a(b(c, d))'],
  ['ts', "const f = () => 'a'", 'const f = () => a'],
  ['ts', "const f = 'a b'", "const f = 'a  b'"],
  ['ts', "const f = '// a'", "const f = '// b'"],
  ['ts', 'function f() {}', 'async function f() {}'],
  ['ts', 'function f() { if (a) { b(); c() } }', 'function f() { if (a) { b() } c() }'],
  ['ts', 'class A { @x f() {} }', 'class A { @y f() {} }'],
  ['ts', 'function f(a: 1);\nfunction f(a) {}', 'function f(a: 2);\nfunction f(a) {}'],
  ['js', 'exports.f = () => 1', 'exports.f = () => 2'],
  ['py', 'def f():\n  if a:\n    b()\n    c()\n  d()', 'def f():\n  if a:\n    b()\n  c()\n  d()'],
  ['py', 'def f():\n  if a:\n    b()\n    c()', 'def f():\n  if a:\n    b()\n  c()'],
  ['py', 'def f(): return 1', 'def f(): return 1.0'],
  ['py', "def f(): return b'a'", "def f(): return 'a'"],
  ['py', 'f = (1,)', 'f = (1)'],
  ['py', 'def f(): return ()', 'def f(): return'],
  ['py', 'f = f"{a}"', 'f = "{a}"'],
  ['js', 'const f = () => a && (b || c)', 'const f = () => (a && b) || c'],
  ['js', 'const f = () => a - (b - c)', 'const f = () => a - b - c'],
  ['rs', 'fn f() { [0; 4] }', 'fn f() { [0, 4] }'],
  ['rs', '#[derive(A)]\nstruct F;', '#[derive(A, B)]\nstruct F;'],
  ['js', 'const f = async () => await a.b', 'const f = async () => (await a).b'],
  ['rb', 'def f\n  "a"\nend', 'def f\n  "b"\nend'],
  ['rs', '#[inline]\nfn f() {}', '#[cold]\nfn f() {}'],
  ['go', 'package a\nfunc (c *A) f() {}', 'package a\nfunc (c A) f() {}'],
])('meaning does count in %s: %s', async (extension, one, other) => {
  expect(await hashOf(extension, other)).not.toBe(await hashOf(extension, one));
});

test('hashes never change, since users have them in their files', async () => {
  const hashes = await Promise.all([
    hashOf(
      'ts',
      'export async function f<T>(a: T[], { b = 1 }: B): Promise<void> { for (const c of a) await d?.(`x${c}`, b!); }',
    ),
    hashOf(
      'py',
      "@cache\ndef f(a, *b, c: int = 1):\n    with d() as e:\n        return [x for x in a if not x.y] or {'k': -c}\n",
    ),
    hashOf(
      'go',
      'package a\nfunc (c *A) f(a ...int) (int, error) { for i := range a { if a[i] > 1 { return i, nil } }; return 0, E{"x"} }',
    ),
    hashOf(
      'rs',
      'fn f<T: A>(a: &mut [T]) -> Result<u8> { let b = a.iter().map(|x| x.c()?).sum(); println!("{}", b); Ok(b as u8) }',
    ),
    hashOf('kt', 'fun f(a: Int) = a + 1'),
  ]);
  expect(hashes).toMatchInlineSnapshot(`
    [
      "067cb123",
      "f9e35281",
      "ef89a587",
      "1def7238",
      "48194392",
    ]
  `);
});

test.each([
  ['src/a.ts#Cart.total@0123abcd', { path: 'src/a.ts', symbol: 'Cart.total', hash: '0123abcd' }],
  ['src/a.ts#Cart.#secret', { path: 'src/a.ts', symbol: 'Cart.#secret' }],
  ['bin/run#main', { path: 'bin/run', symbol: 'main' }],
  ['C#/笔记 1.cs@0123abcd', { path: 'C#/笔记 1.cs', hash: '0123abcd' }],
  ['docs/c#.md', { path: 'docs/c#.md' }],
  ['img/logo@2x.png', { path: 'img/logo@2x.png' }],
])('the anchor %s reads back as it was written', (written, anchor) => {
  expect(parseAnchor(written)).toEqual(anchor);
  expect(formatAnchor(anchor)).toBe(written);
});

// The first release wrote the hashes below, when tree-sitter also found TypeScript's definitions.
const STORED_SOURCE = `export const total = debounce((a: number) => a + 1, 50), LIMIT = 3;
@Injectable() export class Cart { @Input() size = 1; get price() { return 1; } set price(v) {} }
export default { methods: { save() { return 1; } } };
describe('total', () => { function helper() { return 2; } });
declare module 'shop' { interface Item { id: string } }
namespace Shop.Tax { export const RATE = 0.2; }
interface Routes { home: string }
const Routes = { home: homePath };
const { open } = make({ close() {} });
app.Queue.prototype.push = function () {};
module.exports.parse = require('./parse');`;

test('the names and hashes of stored TypeScript anchors still hold', async () => {
  const symbols = await hashSymbols('a.ts', STORED_SOURCE);
  const stored = `total@f4ee79f8 LIMIT@d3acf0d9 Cart@f5e29a8f Cart.size@00b2523d
    Cart.price@2187d70a methods@068fd7ff methods.save@b23031f8 helper@548d0fdf
    Item@06a2c811 Item.id@be5a3e42 Shop.Tax@641beccc Shop.Tax.RATE@1a592fad
    Routes@717a3a25 Routes.home@be5a3e42 close@4bf5122f app.Queue.push@22885e26
    parse@499d0a04`;
  expect(symbols.map(({ name, hash }) => `${name}@${hash}`)).toEqual(expect.arrayContaining(stored.split(/\s+/)));
});
