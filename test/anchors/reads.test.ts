import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { conversation, viaCli } from '../hooks/support.ts';
import { connectMcp } from '../support/mcp.mjs';
import { DISCOUNT, driftOf, RATES, remember, shop } from './support.ts';

const LINE = '`applyDiscount` has changed since this was written';
const CHANGED = { text: 'src/discount.js#applyDiscount', status: 'changed', message: LINE };

function afterChange() {
  const workspace = shop();
  const { id, path } = remember(workspace, 'Discount rounding happens once, in `applyDiscount`');
  workspace.write({ 'src/discount.js': RATES + DISCOUNT.replace('round', 'floor') });
  return { workspace, id, path };
}

test('saving anchors what the words cite, but not a guess, an ignored file or what is not there', () => {
  const twin = 'export function formatPrice() {}\n';
  const workspace = shop({
    files: {
      '.gitignore': 'dist/\n',
      'src/a.js': twin,
      'src/b.js': twin,
      'src/shop.py': 'class Cart:\n  def total(self): pass\n',
    },
  });
  workspace.write({ 'dist/app.js': '' });
  const words =
    'applyDiscount and `total` (shop.py) use `formatPrice` and `neverWas`; see cart.js, dist/app.js, src/new.js';
  const { anchors } = workspace.json(['memory', 'show', remember(workspace, words).id]);
  expect(anchors.map((anchor) => anchor.replace(/@[\da-f]{8}$/, '')).sort()).toEqual([
    'src/cart.js',
    'src/discount.js#applyDiscount',
    'src/shop.py#Cart.total',
  ]);
  const { stderr } = workspace.mixai(['memory', 'add', 'A slip', '--file', 'src/discount.js#aplyDiscount']);
  expect(stderr).toContain('Found no definition of aplyDiscount in src/discount.js');
});

test('a class that only qualifies a method is not anchored, unless it is named on purpose', () => {
  const workspace = shop({ files: { 'src/shop.py': 'class ShopCart:\n  def net_total(self): pass\n' } });
  const files = (...args) => workspace.json(['memory', 'show', remember(workspace, ...args).id]).files.sort();
  expect(files('`ShopCart.net_total` rounds')).toEqual(['src/shop.py#ShopCart.net_total']);
  expect(files('`net_total` is its heart', '--file', 'src/shop.py#ShopCart')).toHaveLength(2);
});

test('a type is anchored though another file adds methods to it', () => {
  const files = { 'src/a.rs': 'struct GlobSet {}\n', 'src/b.rs': 'impl Default for GlobSet {\n}\n' };
  const workspace = shop({ files });
  expect(workspace.json(['memory', 'show', remember(workspace, 'A `GlobSet` is lazy').id]).files).toEqual([
    'src/a.rs#GlobSet',
  ]);
});

test('every command that hands over a record says that its code has changed', () => {
  const { workspace, id } = afterChange();
  for (const args of [
    ['memory', 'search', 'rounding'],
    ['memory', 'show', id],
    ['memory', 'timeline', id],
    ['brief'],
    ['timeline'],
    ['impact', 'applyDiscount'],
  ]) {
    expect(workspace.mixai(args).stdout, args.join(' ')).toContain(LINE);
    expect(JSON.stringify(workspace.json(args)), args.join(' ')).toMatch(/"drift":\[\{[^}]*"status":"changed"/);
  }
});

test('so does every MCP tool and resource, from a server that was running before the change', async () => {
  const workspace = shop();
  const { client, ask } = await connectMcp(workspace, { args: ['--tools', 'all'] });
  onTestFinished(() => client.close());
  const { id, path } = (await ask('memory_save', { text: 'Rounding is in `applyDiscount`', type: 'decision' })).data;
  expect((await ask('memory_search', { query: 'rounding' })).data.hits[0]).not.toHaveProperty('drift');
  workspace.write({ 'src/discount.js': RATES + DISCOUNT.replace('round', 'floor') });

  expect((await ask('memory_search', { query: 'rounding' })).data.hits[0].drift).toEqual([CHANGED]);
  const calls = {
    memory_get: { ids: [id] },
    memory_read_file: { file: path },
    context_brief: {},
    memory_impact: { path: 'src/discount.js' },
  };
  for (const [tool, input] of Object.entries(calls)) expect((await ask(tool, input)).text, tool).toContain(LINE);
  expect((await client.readResource({ uri: `mixai://records/${id}` })).contents[0].text).toContain(LINE);
});

test('so do hooks, and the first edit of a file brings what bears on it', async () => {
  const { workspace } = afterChange();
  expect(await conversation(workspace, { id: 'a' }).start()).toContain(LINE);
  const talk = conversation(workspace, { id: 'b' });
  expect(await talk.prompt('Why does discount rounding happen once?')).toContain(LINE);
  expect(await talk.edit('src/cart.js')).toEqual({});
  expect((await talk.edit('src/discount.js')).context).toMatch(/`src\/discount.js`.*\n- decision: Discount rounding/);
  expect(await talk.edit('src/discount.js')).toEqual({});

  const edit = {
    session_id: 'c',
    hook_event_name: 'PostToolUse',
    tool_name: 'Write',
    tool_input: { file_path: 'src/discount.js' },
  };
  expect(viaCli(workspace, ['claude'], edit).hookSpecificOutput).toEqual({
    hookEventName: 'PostToolUse',
    additionalContext: expect.stringContaining(LINE),
  });
  const cursor = { ...edit, conversation_id: 'd', hook_event_name: 'postToolUse', cursor_version: '2' };
  expect(viaCli(workspace, ['cursor'], cursor).additional_context).toContain(LINE);
});

test('the hook of an edit waits for no parser, and leaves a changed definition to the next reader', async () => {
  const talk = conversation(afterChange().workspace, { id: 'a' });
  const { context } = await talk.edit('src/discount.js');
  expect(context).toContain('- decision: Discount rounding');
  expect(context).not.toContain(LINE);
  expect(await talk.prompt('Why does discount rounding happen once?')).toContain(LINE);
});

test.each([
  ['Rounding is in `src/discount.js`.', [{ text: 'src/discount.js', status: 'moved', now: 'src/promotions.js' }]],
  ['Rounding is in src/cart.js', [{ text: 'src/cart.js', status: 'gone' }]],
  ['Rounding is in `src/money.js`.', [{ text: 'src/money.js', status: 'gone' }]],
  [
    '---\nFiles: src/discount.js#applyDiscount\n---\nRounding',
    [{ text: 'src/discount.js#applyDiscount', status: 'moved', now: 'src/promotions.js#applyDiscount' }],
  ],
  ['Rounding left when `src/cart.js` was removed.', undefined],
  ['For rounding, create `src/money.js`, as lodash does in lib/round.js.', undefined],
  ['Rounding is built into `src/built.js`.', undefined],
  ['---\nanchors: [../outside.js@00000000, link/secret.js#key@00000000]\n---\nRounding', undefined],
])('a handwritten record is checked too: %j', (record, drift) => {
  const workspace = shop({ files: { '.gitignore': 'built.js\n', '.mixai/notes/a.md': record } });
  symlinkSync(workspace.home, workspace.path('link'));
  workspace.git('mv', 'src/discount.js', 'src/promotions.js');
  workspace.git('rm', '--quiet', 'src/cart.js');
  expect(driftOf(workspace)).toEqual(drift);
  workspace.commit('Tidy');
  expect(driftOf(workspace)).toEqual(drift);
});

test('an ignored file that is missing is no drift, though it is cited after files behind a link', () => {
  const workspace = shop({ files: { '.gitignore': 'dist/\n' } });
  symlinkSync('src', workspace.path('lib'));
  workspace.write({ '.mixai/notes/build.md': '---\nfiles: [lib/a.js, lib/b.js, dist/app.js]\n---\n# A slow build\n' });
  expect(workspace.json(['memory', 'show', 'build']).drift.map(({ text }) => text)).toEqual(['lib/a.js', 'lib/b.js']);
});

test('a checkpoint is anchored, and once it is shared its drift is only advice', () => {
  const workspace = shop();
  workspace.write({ 'src/discount.js': `${RATES + DISCOUNT}// more\n` });
  const exported = workspace.json(['export', '--note', 'Fix the rounding in `applyDiscount`']);
  expect(workspace.read(exported.path)).toMatch(
    /anchors:\n {2}- src\/discount.js@\w{8}\n {2}- src\/discount.js#applyDiscount@\w{8}\n/,
  );
  workspace.write({ 'src/discount.js': RATES });
  expect(workspace.json(['check']).issues).toEqual([]);
  const { path } = workspace.json(['share', '--yes']);
  const written = workspace.read(path);
  expect(workspace.json(['check', '--fix']).issues).toMatchObject([{ code: 'ANCHOR_GONE', severity: 'info' }]);
  expect(workspace.read(path)).toBe(written);
});
