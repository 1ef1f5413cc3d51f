import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { anchorIssues, cloneOf, driftOf, remember } from './support.ts';

const LANGUAGES = {
  ts: {
    name: 'applyDiscount',
    rest: 'export const VERSION = 1;\n',
    code: "export function applyDiscount(total: number, code: string) {\n  const rate = ['a'].map(x => RATES[x + code] ?? 0)[0];\n  return total * (1 - rate) + 0.50;\n}\n",
    reformatted:
      '/** Takes it off. */\r\nexport function applyDiscount(\r\n\ttotal: number, // cents\r\n\tcode: string,\r\n)\r\n{\r\n\tconst rate = ["a"].map((x) => RATES[x + code] ?? 0)[0]\r\n\treturn (\r\n\t\t(total * (1 - rate)) + 0.5\r\n\t)\r\n}\r\n',
  },
  py: {
    name: 'apply_discount',
    rest: 'VERSION = 1\n',
    code: "def apply_discount(total, code):\n    rate = RATES.get(code, 'none')\n    return total * (1 - rate)\n",
    reformatted:
      'def apply_discount(\r\n  total,\r\n  code,\r\n):\r\n  """Takes it off."""\r\n  rate = RATES.get(code, "none")  # cents\r\n\r\n  return (\r\n    total * (1 - rate)\r\n  )\r\n',
  },
  go: {
    name: 'ApplyDiscount',
    rest: 'package shop\n\nconst Version = 1\n',
    code: 'func ApplyDiscount(total float64, code string) float64 { rate := rates[code]; return total * (1 - rate) }\n',
    reformatted:
      '// ApplyDiscount takes it off.\r\nfunc ApplyDiscount(\r\n\ttotal float64,\r\n\tcode string,\r\n) float64 {\r\n\trate := rates[code] // cents\r\n\treturn total*(1-rate)\r\n}\r\n',
  },
  rs: {
    name: 'apply_discount',
    rest: 'const VERSION: u8 = 1;\n',
    code: 'pub fn apply_discount(total: i64, code: &str) -> i64 { let rate = find(|c| c == code); total * (1 - rate) }\n',
    reformatted:
      '/// Takes it off.\r\npub fn apply_discount(\r\n    total: i64,\r\n    code: &str,\r\n) -> i64 {\r\n    let rate = find(|c| {\r\n        c == code /* cents */\r\n    });\r\n    total * (1 - rate)\r\n}\r\n',
  },
};

test.each(Object.entries(LANGUAGES))(
  'in a fresh clone, reformatting a function in %s raises nothing, and changing, moving and deleting it are told apart',
  (extension, { name, rest, code, reformatted }) => {
    const [file, other] = [`src/discount.${extension}`, `src/pricing.${extension}`];
    const origin = sandbox({ files: { [file]: rest + code } });
    const { path } = remember(origin, 'Rounding happens once, at the end', '--file', `${file}#${name}`);
    expect(origin.read(path)).toMatch(new RegExp(`anchors:\\n  - ${file}#${name}@[\\da-f]{8}\\n`));
    const start = origin.commit('Remember');
    const text = `${file}#${name}`;
    const after = (files) => {
      origin.git('reset', '--quiet', '--hard', start);
      origin.write(files);
      const commit = origin.commit('Change').slice(0, 7);
      const clone = cloneOf(origin);
      const found = { issues: anchorIssues(clone), drift: driftOf(clone) };
      expect(clone.git('status', '--porcelain')).toBe('');
      for (const { message } of found.issues) expect(message).toContain(commit);
      return found;
    };

    expect(after({ [file]: rest + reformatted })).toEqual({ issues: [], drift: undefined });
    expect(after({ [file]: rest + code.replace('(1 - rate)', '1 - rate') })).toMatchObject({
      issues: [{ code: 'ANCHOR_CHANGED', severity: 'warning', file: path, text }],
      drift: [{ text, status: 'changed' }],
    });
    expect(after({ [file]: rest, [other]: rest.replace(/version/i, 'OTHER') + reformatted })).toMatchObject({
      issues: [{ code: 'ANCHOR_MOVED', text, fix: `${other}#${name}` }],
      drift: [{ text, status: 'moved', now: `${other}#${name}` }],
    });
    expect(after({ [file]: rest })).toMatchObject({
      issues: [{ code: 'ANCHOR_GONE', severity: 'error', text }],
      drift: [{ text, status: 'gone' }],
    });
  },
);

test('every name that an outline lists can be anchored, and its removal is seen', () => {
  const files = {
    'a.ts': `export const { alpha, beta: [gamma] } = makeStore();
export enum Color { Red }
export class Cart { #count = 0; constructor(private readonly taxRate: number) {} }
export const routes = { '/users/:id': showUser };
type Event = { kind: 'a'; at: { line: number } } | { kind: 'b' };
declare module 'shop/cart' { const version: string; }
export default { data() {} };
describe('Cart#total()', () => {
  function helper() {}
  it('answers GET /a: "b" \\\\ c', () => {});
});`,
    'lib.rs': 'mod cart;\n',
  };
  const workspace = sandbox({ files: { ...files, 'AGENTS.md': '# Shop\n' } });
  const places = Object.keys(files).flatMap((file) =>
    workspace
      .json(['code', 'outline', file, '--fields'])
      .symbols.map(({ parent, name }) => `${file}#${parent ? `${parent}.` : ''}${name}`),
  );
  expect(places).toEqual(expect.arrayContaining(['a.ts#gamma', 'a.ts#Color.Red', 'a.ts#Cart.taxRate', 'lib.rs#cart']));
  const { anchors } = workspace.json(['anchor', 'AGENTS.md', ...places]);
  expect(anchors).toHaveLength(new Set(places).size);
  expect(anchorIssues(workspace)).toEqual([]);

  workspace.write({ 'a.ts': files['a.ts'].replace('makeStore', 'makeCart') });
  expect(anchorIssues(workspace)).toMatchObject([{ message: expect.stringMatching(/^alpha, gamma have changed/) }]);
  workspace.write({ 'a.ts': '', 'lib.rs': '' });
  const { changes } = workspace.json(['anchor', 'AGENTS.md']);
  expect(changes.map(({ action }) => action)).toEqual(anchors.map(() => 'removed'));
});
