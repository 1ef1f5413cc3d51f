import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { anchorIssues, cloneOf, DISCOUNT, driftOf, RATES, remember, shop } from './support.ts';

const text = 'src/discount.js#applyDiscount';

function anchored(options = {}) {
  const workspace = shop(options);
  const { path } = remember(workspace, 'Rounding happens once', '--file', text);
  if (options.git !== false) workspace.commit('Remember');
  return { workspace, path };
}

test('--fix follows a function through a renamed file, a move and a new name, and keeps its hash', () => {
  const { workspace, path } = anchored();
  const before = workspace.read(path);
  workspace.git('mv', 'src/discount.js', 'src/promotions.js');
  workspace.commit('Rename the file');
  workspace.write({ 'src/promotions.js': RATES, 'src/价格 表.js': DISCOUNT });
  workspace.commit('Move it');
  workspace.write({ 'src/价格 表.js': DISCOUNT.replace('applyDiscount', 'takeOff') });

  const now = 'src/价格 表.js#takeOff';
  expect(driftOf(workspace)).toEqual([{ text, status: 'moved', now }]);
  expect(workspace.json(['check', '--fix']).issues).toEqual([]);
  expect(workspace.read(path)).toBe(before.replace(text, now));
  expect(driftOf(workspace)).toBeUndefined();
});

test('a function that moved and changed is followed, and then reported as changed', () => {
  const { workspace } = anchored();
  workspace.write({ 'src/discount.js': RATES, 'src/pricing.js': DISCOUNT.replace('round', 'floor') });
  workspace.commit('Move it');
  expect(workspace.mixai(['memory', 'search', 'rounding']).stdout).toContain('moved to `src/pricing.js` and changed');
  expect(workspace.json(['check', '--fix']).issues).toMatchObject([{ code: 'ANCHOR_CHANGED' }]);
});

test.each([
  ['a namesake that was there before', { 'src/old.js': 'export function applyDiscount() {\n  return 0;\n}\n' }, {}],
  ['a copy that was there before', { 'src/old.js': DISCOUNT }, {}],
  [
    'a copy whose file was renamed meanwhile',
    { 'src/old.js': DISCOUNT },
    { 'src/old.js': null, 'src/new.js': DISCOUNT },
  ],
  [
    'an unrelated new namesake',
    {},
    { 'src/a.js': 'export function applyDiscount(total, code) {\n  throw new Unsupported();\n}\n' },
  ],
  ['two new copies', {}, { 'src/a.js': DISCOUNT, 'src/b.js': DISCOUNT }],
  [
    'an unrelated new function',
    {},
    { 'src/a.js': 'export function ship(order) {\n  return post(order.address);\n}\n' },
  ],
])('a deleted function is gone, and not taken for %s', (_, files, changes) => {
  const { workspace } = anchored({ files });
  workspace.write({ 'src/discount.js': RATES, ...changes });
  expect(driftOf(workspace)).toEqual([{ text, status: 'gone' }]);
  workspace.commit('Delete it');
  expect(driftOf(workspace)).toEqual([{ text, status: 'gone' }]);
});

test('a function that is copied in one commit and removed in a later one has moved', () => {
  const { workspace } = anchored();
  workspace.write({ 'src/pricing.js': DISCOUNT.replace('round', 'floor') });
  workspace.commit('Copy it');
  workspace.write({ 'src/discount.js': RATES });
  workspace.commit('Remove the old one');
  expect(driftOf(workspace)).toEqual([{ text, status: 'moved', now: 'src/pricing.js#applyDiscount' }]);
});

test('a type is not taken for an unlike one that got its name in some earlier commit', () => {
  const workspace = shop({ files: { 'cart.rs': 'struct AppState { lines: Vec<Line>, total: u32 }\n' } });
  remember(workspace, 'Rounding is state', '--file', 'cart.rs#AppState');
  workspace.commit('Remember');
  workspace.write({ 'server.rs': 'struct AppState(Arc<Pool>);\n' });
  workspace.commit('Add a server');
  workspace.write({ 'cart.rs': '' });
  expect(driftOf(workspace)).toEqual([{ text: 'cart.rs#AppState', status: 'gone' }]);
});

test('a function that was split up as it moved is followed by its name', () => {
  const step = (index) =>
    `  const row${index} = await ledger.find(order.id, ${index});\n  order.total += row${index}.amount;\n`;
  const settle = (steps) => `export async function settleOrder(order) {\n${steps.map(step).join('')}}\n`;
  const workspace = shop({ files: { 'all.js': settle([...Array(30).keys()]) } });
  remember(workspace, 'Rounding comes last', '--file', 'all.js#settleOrder');
  workspace.commit('Remember');
  workspace.write({ 'all.js': RATES, 'settle.js': settle([0, 1]) });
  expect(driftOf(workspace)).toEqual([{ text: 'all.js#settleOrder', status: 'moved', now: 'settle.js#settleOrder' }]);
});

test.each([
  ['removed, and put back elsewhere', { 'src/draft.js': '' }],
  ['moved through a file that did not last', { 'src/draft.js': DISCOUNT }],
])('a function that a merged branch %s has moved', (_, meanwhile) => {
  const { workspace } = anchored();
  workspace.git('checkout', '-qb', 'refactor');
  workspace.write({ 'src/discount.js': RATES, ...meanwhile });
  workspace.commit('Take it out');
  workspace.write({ 'src/draft.js': null, 'src/pricing.js': DISCOUNT.replace('applyDiscount', '_applyDiscount') });
  workspace.commit('Put it in its place');
  workspace.git('checkout', '-q', '-');
  workspace.git('merge', '-q', '--no-ff', '-m', 'Merge', 'refactor');
  workspace.write({ 'notes.txt': 'Later' });
  workspace.commit('Go on');
  expect(driftOf(workspace)).toEqual([{ text, status: 'moved', now: 'src/pricing.js#_applyDiscount' }]);
});

test('a line that many files hold does not move to a new one, and twins move with their folders', () => {
  const [logger, twin] = ['logger = getLogger(__name__)\n', 'export const ready = true;\n'];
  const twins = (root, content) => ({ [`${root}/a/lib/main.js`]: content, [`${root}/b/lib/main.js`]: content });
  const workspace = shop({ files: { 'a.py': `${logger}PORT = 80\n`, 'b.py': logger, ...twins('old', twin) } });
  const places = ['a.py#logger', 'a.py#PORT', 'old/b/lib/main.js'];
  remember(workspace, 'Rounding is logged', ...places.flatMap((place) => ['--file', place]));
  workspace.commit('Remember');
  workspace.write({ 'a.py': 'A = 1\n', 'c.py': `${logger}PORT = 80\n`, ...twins('old', null), ...twins('new', twin) });
  const expected = [
    { text: 'a.py#logger', status: 'gone' },
    { text: 'a.py#PORT', status: 'moved', now: 'c.py#PORT' },
    { text: 'old/b/lib/main.js', status: 'moved', now: 'new/b/lib/main.js' },
  ];
  expect(driftOf(workspace)).toEqual(expected);
  workspace.commit('Move things');
  expect(driftOf(workspace)).toEqual(expected);
});

test('of renamed twins each keeps to its folder, and a query is recognised by its words', () => {
  const twins = (name, content) => ({ [`a/${name}.js`]: content, [`b/${name}.js`]: content });
  const query = (owner, table, argument) =>
    `class ${owner}:\n    def fetch(self, ${argument}):\n        return "SELECT id, total, currency, created_at, paid_at FROM ${table} WHERE id = ?"\n`;
  const workspace = shop({
    files: { ...twins('dep', RATES), 'orders.py': `A = 1\n${query('PaidOrder', 'paid', 'a')}` },
  });
  remember(workspace, 'Rounding is stored', '--file', 'b/dep.js#RATES', '--file', 'orders.py#PaidOrder.fetch');
  workspace.commit('Remember');
  workspace.write({ ...twins('dep', null), ...twins('rates', RATES) });
  workspace.write({ 'orders.py': 'A = 1\n', 'models.py': query('Order', 'orders', 'b, c') });
  expect(driftOf(workspace)).toEqual([
    { text: 'b/dep.js#RATES', status: 'moved', now: 'b/rates.js#RATES' },
    { text: 'orders.py#PaidOrder.fetch', status: 'moved', now: 'models.py#Order.fetch' },
  ]);
});

test("a method follows its renamed class, and is not taken for another class's", () => {
  const type = (name, body) => `class ${name}:\n    def view(self):\n        return ${body}\n`;
  const workspace = shop({
    files: { 'cart.py': type('Cart', 'self.render()'), 'menu.py': type('Menu', 'self.render()') },
  });
  remember(workspace, 'Rounding is for views', '--file', 'cart.py#Cart.view', '--file', 'menu.py#Menu.view');
  workspace.commit('Remember');
  workspace.write({
    'cart.py': type('ShopCart', 'wrap(self.rows, 80)'),
    'menu.py': 'MENU = 1\n',
    'help.py': type('Help', 'self.render()'),
  });
  expect(driftOf(workspace)).toEqual([
    { text: 'cart.py#Cart.view', status: 'moved', now: 'cart.py#ShopCart.view' },
    { text: 'menu.py#Menu.view', status: 'gone' },
  ]);
});

test('a handler that is wrapped has changed, and a type of the same name in another language is not its successor', () => {
  const page = (handler) => `function Page() {\n  const handleSave = ${handler};\n}\n`;
  const workspace = shop({
    files: { 'page.tsx': page('() => save()'), 'types.ts': 'type TaskState = { id: string };\n' },
  });
  remember(workspace, 'Rounding on save', '--file', 'page.tsx#handleSave', '--file', 'types.ts#TaskState');
  workspace.commit('Remember');
  workspace.write({
    'page.tsx': page('useCallback(() => save(), [])'),
    'types.ts': '',
    'task.rs': 'struct TaskState { id: String }\n',
  });
  expect(driftOf(workspace)).toEqual([
    { text: 'page.tsx#Page.handleSave', status: 'changed' },
    { text: 'types.ts#TaskState', status: 'gone' },
  ]);
});

test('the hash finds code where there is no history: in a shallow clone, and without git', () => {
  const moved = {
    'src/discount.js': RATES,
    'src/pricing.js': DISCOUNT,
    'src/cart.js': null,
    'lib/cart.js': 'export const cart = [];\n',
  };
  const [{ workspace }, { workspace: plain }] = [anchored(), anchored({ git: false })];
  for (const each of [workspace, plain]) {
    remember(each, 'One basket only', '--file', 'src/cart.js');
    each.write(moved);
  }
  workspace.commit('Move');
  for (const each of [cloneOf(workspace, '--depth=1'), plain]) {
    expect(driftOf(each)).toEqual([{ text, status: 'moved', now: 'src/pricing.js#applyDiscount' }]);
    expect(driftOf(each, 'basket')).toEqual([{ text: 'src/cart.js', status: 'moved', now: 'lib/cart.js' }]);
  }
});

test("a file's anchor tracks only where it is, and one rename is one finding however often the record cites it", () => {
  const workspace = shop();
  const { path } = remember(workspace, 'Rounding is in `src/discount.js`.\n\nNothing but `src/discount.js` rounds.');
  const note = workspace.json(['memory', 'add', 'Mind the rates in src/discount.js', '--type', 'gotcha']);
  workspace.commit('Remember');
  workspace.write({ 'src/discount.js': `${RATES + DISCOUNT}export const more = 1;\n` });
  workspace.commit('Add to it');
  expect(workspace.json(['check']).issues).toEqual([]);

  workspace.git('mv', 'src/discount.js', 'src/promotions.js');
  const { issues } = workspace.json(['check']);
  expect(issues.map(({ file, code, severity }) => [file, code, severity])).toEqual([
    [path, 'ANCHOR_MOVED', 'error'],
    [note.path, 'ANCHOR_MOVED', 'error'],
  ]);
  expect(workspace.json(['check', '--fix']).issues).toEqual([]);
  expect(workspace.read(path) + workspace.read(note.path)).not.toContain('discount.js');
});

test('changes are reported once a record, with the commit that first made them, and not for history', () => {
  const workspace = shop();
  const files = ['--file', text, '--file', 'src/discount.js#RATES'];
  const old = remember(workspace, 'Round twice', ...files);
  const { path } = remember(workspace, 'Rounding happens once', ...files, '--supersedes', old.id);
  workspace.json(['memory', 'add', 'Added rates', '--type', 'what-changed', ...files]);
  workspace.commit('Remember');
  workspace.write({ 'src/discount.js': RATES.replace('0.1', '0.5') + DISCOUNT.replace('round', 'floor') });
  expect(anchorIssues(workspace)).toMatchObject([
    { file: path, message: expect.stringContaining('in the working tree') },
  ]);
  const first = workspace.commit('Change both');
  workspace.write({
    'src/discount.js': `// Prices\n${RATES.replace('0.1', '0.5')}${DISCOUNT.replace('round', 'ceil')}`,
  });
  workspace.commit('Change again');
  expect(anchorIssues(workspace)).toMatchObject([
    { file: path, message: expect.stringContaining(`applyDiscount, RATES have changed in ${first.slice(0, 7)}`) },
  ]);
  expect(anchorIssues(workspace, '--since', first)).toEqual([]);
  expect(anchorIssues(workspace, '--since', `${first}^`)).toHaveLength(1);
});

test('an unchanged file is not parsed again, and a damaged cache changes no answer', () => {
  const { workspace } = anchored();
  workspace.write({ 'src/discount.js': RATES + DISCOUNT.replace('round', 'floor') });
  const expected = [{ text, status: 'changed' }];
  expect(driftOf(workspace)).toEqual(expected);
  const [table] = workspace.list('.git/mixai/cache/anchors/symbols');
  const { ino } = statSync(workspace.path(table));
  expect(driftOf(workspace)).toEqual(expected);
  expect(statSync(workspace.path(table)).ino).toBe(ino);
  workspace.write({ [table]: workspace.read(table).slice(0, 90) });
  expect(driftOf(workspace)).toEqual(expected);
});

test("--fix gives a note's words the new name too", () => {
  const workspace = shop();
  const { path } = workspace.json(['memory', 'add', '`applyDiscount()` rounds', '--type', 'gotcha']);
  workspace.commit('Note');
  workspace.write({ 'src/discount.js': RATES + DISCOUNT.replace('applyDiscount', 'reduce') });
  expect(anchorIssues(workspace, '--fix')).toEqual([]);
  expect(workspace.read(path)).toMatch(/#reduce@.*`reduce\(\)` rounds/s);
});
