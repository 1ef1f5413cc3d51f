import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { check, textsOf } from './sample-project.ts';

const day = (number) => `2026-03-0${number}T12:00:00Z`;
const paragraphs = (...lines) => `${lines.join('\n\n')}\n`;
const numbers = (from) => Array.from({ length: 30 }, (_, index) => `export const n${from + index} = 1;\n`).join('');
const fn = (name, body = 'return 1;') => `export function ${name}() {\n  ${body}\n}\n`;

/** A project with one commit a day for each set of files. */
function history(...commits) {
  const workspace = sandbox();
  for (const [index, files] of commits.entries()) {
    workspace.write(files);
    workspace.commit(`Step ${index}`, day(index + 1));
  }
  return workspace;
}

test('--fix only suggests where an edit could change what the sentence means', async () => {
  const route = (table) => `import { crud } from './crud.js';\n${numbers(100)}export default crud('${table}');\n`;
  const parts = ['one', 'two', 'three', 'four'].map((name) => fn(name));
  const methods = ['Read', 'Write', 'Open', 'Close'].map((name) => `func (u *User) ${name}() {}\n`);
  const kept = [
    'Do not import from `src/legacy/`; use `src/core/` instead.',
    '`src/first.js` must not be imported by the client.',
    'We are migrating from `src/first.js` to `src/second.js`.',
    'Both `first.js` and `second.js` export numbers.',
    'Coupon validation lives in `src/coupons.js`.',
    'Coupon pages are served by `web/coupons/index.js`.',
    'All handlers are in `src/api.js`.',
    'All actions are in `src/user.go`.',
    'Create shared numbers in `first.js`.',
    'Never log a password in:\n- `src/first.js`',
  ];
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...kept, 'Numbers are in `src/first.js`.'),
      'src/legacy/a.js': numbers(1),
      'src/first.js': numbers(50),
      'src/coupons.js': route('coupons'),
      'web/coupons/index.js': route('coupon').replaceAll('export const n', 'const page'),
      'src/api.js': numbers(300) + parts.join(''),
      'src/user.go': numbers(400) + methods.join(''),
    },
    { 'src/legacy/a.js': null, 'src/core/a.js': numbers(1), 'src/first.js': null, 'src/second.js': numbers(50) },
    { 'src/coupons.js': null, 'src/invoices.js': route('invoices') },
    { 'web/coupons/index.js': null, 'web/bills/index.js': route('bill').replaceAll('export const n', 'const page') },
    { 'src/api.js': null, 'src/carts.js': numbers(300) + parts[0], 'src/rest.js': parts.slice(1).join('') },
    { 'src/user.go': null, 'src/setup.go': numbers(400) + methods[0], 'src/actions.go': methods.slice(1).join('') },
  );
  const { issues } = await check(workspace, { fix: true });
  expect(workspace.read('AGENTS.md')).toBe(paragraphs(...kept, 'Numbers are in `src/second.js`.'));
  expect(issues.filter(({ fixable }) => fixable)).toEqual([]);
  expect(issues.map(({ fix }) => fix)).toEqual(
    expect.arrayContaining(['src/core/', 'src/second.js', 'src/invoices.js', 'web/bills/index.js', 'src/carts.js']),
  );
  expect(issues.map(({ fix }) => fix)).toEqual(expect.arrayContaining(['src/setup.go', 'second.js']));
});

test('--fix only suggests a new name that needs more than the name, and mends the label of a link', async () => {
  const body = (word) => Array.from({ length: 8 }, (_, index) => `    ${word}_${index} = load(${index})\n`).join('');
  const ruby = (name) => `class ${name}\n  def call\n${body('part')}  end\nend\n`;
  const go = (folder, name) => `package ${folder}\n\nfunc ${name}() {\n${body('row')}}\n`;
  const icons = (folder, gone) =>
    Object.fromEntries([1, 2, 3, 4].map((n) => [`${folder}/icons/${n}.txt`, gone ? null : numbers(n * 1000)]));
  const kept = [
    'Render a `ButtonComponent`.',
    'Rows come from `store.FetchRows()`.',
    'The extension is in `ext/app/`.',
    'Follow `docs/plan.md`.',
    'Run `node tools/seed.js`.',
  ];
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...kept, 'Read [intro.md](docs/intro.md).', 'Call `FetchRows()`.'),
      'ui/button_component.rb': ruby('ButtonComponent'),
      'store/rows.go': go('store', 'FetchRows'),
      ...icons('ext/app'),
      'ext/app/scripts/main.js': numbers(1),
      'docs/plan.md': numbers(100),
      'docs/intro.md': numbers(200),
      'tools/seed.js': numbers(300),
    },
    { 'ui/button_component.rb': null, 'ui/button.rb': ruby('DS::Button') },
    { 'store/rows.go': null, 'query/rows.go': go('query', 'LoadRows') },
    { ...icons('ext/app', true), ...icons('ext/public'), 'ext/app/scripts/main.js': null, 'ext/main.js': numbers(1) },
    {
      'docs/plan.md': null,
      'docs/archive/plan.md': numbers(100),
      'tools/seed.js': null,
      'tools/seed.ts': numbers(300),
    },
    { 'docs/intro.md': null, 'docs/start.md': numbers(200) },
  );
  const { issues } = await check(workspace, { fix: true });
  expect(workspace.read('AGENTS.md')).toBe(
    paragraphs(...kept, 'Read [start.md](docs/start.md).', 'Call `LoadRows()`.'),
  );
  expect(issues.map(({ fix }) => fix)).toEqual([
    'Button',
    'LoadRows',
    'ext/public/',
    'docs/archive/plan.md',
    'tools/seed.ts',
  ]);
});

test('--fix only suggests the stub that took the place of another, unless their names are alike', async () => {
  const stubs = (ruby, script, alike) => ({
    'a.rb': `class A\n  def ${ruby}\n    true\n  end\nend\n`,
    'a.ts': fn(script, 'return null;'),
    'b.ts': fn(alike, 'return false;'),
  });
  const workspace = history(
    {
      'AGENTS.md': paragraphs('Ask `paid_up`.', 'Call `findOwner()`.', 'Call `isOpen()`.'),
      ...stubs('paid_up', 'findOwner', 'isOpen'),
    },
    stubs('shown_first', 'loadTheme', 'isStillOpen'),
  );
  expect((await check(workspace)).issues.map(({ fix, fixable }) => [fix, fixable])).toEqual([
    ['shown_first', false],
    ['loadTheme', false],
    ['isStillOpen', true],
  ]);
});

test('only a name that the project defined, and that is gone, is drift', async () => {
  const fine = [
    'Avoid casts with `unsafe`, and mark lazy types `Sendable`.',
    'Run the `assembleRelease` task, then the `upload-symbols` step.',
    'Use the `release-notes` skill.',
    'Tests call `resetData()`.',
    'Run `pytest tests/path/`.',
    'The schema is in `schema.json`.',
    'Name files in PascalCase (e.g. `Field.tsx`).',
  ];
  const story = 'Totals came from `sumAll` in the cart. That helper has been removed.';
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...fine, 'Totals come from `sumAll`.'),
      'web/AGENTS.md': 'Totals come from `sumAll`.\n',
      'src/app.ts': `${fn('unsafe')}${fn('resetData')}${fn('sumAll')}use(Sendable, { name: 'release-notes' });\n`,
      'src/Field.tsx': 'field',
      'build.gradle': "tasks.named('assembleRelease') {}\n",
      '.github/workflows/ci.yml': 'jobs:\n  upload-symbols:\n',
      '.claude/skills/release-notes/SKILL.md': 'Write them.\n',
      'tests/base.ts': fn('resetData'),
      'api/schema.json': '{}',
    },
    { 'src/app.ts': '', 'build.gradle': '', '.github/workflows/ci.yml': 'jobs:\n', 'src/Field.tsx': null },
    { 'api/schema.json': null, '.gitignore': 'build/\n' },
    { 'AGENTS.md': paragraphs(...fine, story) },
  );
  expect((await check(workspace)).issues).toMatchObject([{ file: 'web/AGENTS.md', text: 'sumAll' }]);
});

test("a keyword and a vendor's model outlive the project's use of them", async () => {
  const models = (main, more) => `export const MODEL = 'acme-${main}-mini';\n${more}`;
  const workspace = history(
    {
      'AGENTS.md': paragraphs(
        'Prefer `satisfies`.',
        '- `acme-5-mini` is fast\n- `acme-5-nano` is small',
        'Answers come from `acme-5-mini`.',
        'The vendor has `acme-4-mini`, `acme-5-mini` and `acme-5-nano`.',
      ),
      'src/llm.ts': models(5, "export const SMALL = 'acme-5-nano';\nconst a = {\n} as const satisfies Price;\n"),
    },
    { 'src/llm.ts': models(6, '') },
  );
  expect((await check(workspace)).issues.map(({ line, code }) => [line, code])).toEqual([[6, 'CHANGED_VALUE']]);
});

test('a method that the project only supplied for a language or a library to call is not drift', async () => {
  const hooks = {
    'a.rb': ['method_missing', 'class A\n  def §(name)\n  end\nend\n'],
    'a.py': ['__post_init__', 'class A:\n    def §(self):\n        pass\n'],
    'a.go': ['ServeHTTP', 'func (s *Server) §(w Writer) {\n}\n'],
    'b.py': ['get_queryset', 'class B(ListView):\n    def §(self):\n        pass\n'],
    'A.kt': ['onResume', 'class A : Activity() {\n  override fun §() {\n    super.§()\n  }\n}\n'],
    'a.rs': ['from_str', 'impl FromStr for A {\n    fn §(s: &str) -> Self {\n    }\n}\n'],
  };
  const own = {
    'c.py': ['read_note', 'class C(Base):\n    @tool\n    def §(self):\n        pass\n'],
    'd.py': ['add_item', 'class D(Base):\n    def §(self):\n        pass\n\nD().§()\n'],
    'B.kt': ['onSync', 'abstract class B {\n  abstract fun §()\n}\nclass C : B() {\n  override fun §() {\n  }\n}\n'],
  };
  const all = Object.entries({ ...hooks, ...own });
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...all.map(([, [name]]) => `Write \`${name}\` with care.`)),
      ...Object.fromEntries(all.map(([path, [name, code]]) => [path, code.replaceAll('§', name)])),
    },
    Object.fromEntries(all.map(([path]) => [path, null])),
  );
  expect(textsOf(await check(workspace))).toEqual(['read_note', 'add_item', 'onSync']);
});

test("members, and what a wrapped call registers, are the project's names; a call's other arguments are not", async () => {
  const lost = {
    AwaitingPayment: ['a.ts', 'enum Status {\n  Open,\n  §,\n}'],
    NotFound: ['a.rs', 'pub(crate) enum Failure {\n    §(String),\n}'],
    StateClosed: ['a.go', 'const (\n\tStateOpen State = iota\n\t§\n)'],
    MaxConns: ['b.go', 'type Pool struct {\n\t§ int `yaml:"size"`\n}'],
    ReadAll: ['c.go', 'type Reader interface {\n\t§(ctx context.Context) error\n}'],
    onReady: ['b.ts', 'interface Plugin {\n  §(): void;\n}'],
    retry_count: ['a.py', 'def start(self):\n    self.§ = 0'],
    in_review: ['c.ts', "export type Step = 'open' | '§';"],
    list_areas: ['d.ts', "server.registerTool(\n  '§',\n  {},\n);"],
    SHOP_DB_URL: ['b.py', 'url = os.getenv(\n    "§",\n)'],
    fromCache: ['h.js', 'function load() {\n  return {\n    §: false,\n  };\n}'],
    refresh_groups: ['i.js', "switch (job) {\n  case '§':\n}"],
    price_check: ['c.py', 'JOBS = {\n    "§": PriceCheck,\n}'],
    'header-height': ['a.css', ':root {\n  --§: 50px;\n}'],
    SHOP_THEME: ['.env.example', '§=dark'],
    SHOP_LIVE_TESTS: ['a_test.go', 'if os.Getenv("§") == "" {\n}'],
    SHOP_REGION: ['e.ts', 'const { §, HOME } = process.env;'],
  };
  const used = {
    staleTime: ['j.js', 'useQuery({\n  §: 5,\n});'],
    TraceLayer: ['f.ts', 'use(\n  §,\n);'],
    end_turn: ['g.ts', "stopOn(\n  '§',\n);"],
  };
  const all = Object.entries({ ...lost, ...used });
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...all.map(([name]) => `Mind \`${name}\`.`), 'Call `loadUser(id, options)`.'),
      ...Object.fromEntries(all.map(([name, [path, code]]) => [path, `${code.replace('§', name)}\n`])),
      'user.ts': 'export function loadUser(id, options) {\n}\n',
    },
    {
      ...Object.fromEntries(all.map(([, [path]]) => [path, null])),
      '.env.example': 'PORT=1\n',
      'user.ts': 'export function loadUser(context, id, options) {\n}\n',
    },
  );
  expect(textsOf(await check(workspace))).toEqual([...Object.keys(lost), 'loadUser']);
});

test("a module is followed by its dotted name, and a tree under the name of the project's ignored program", async () => {
  const workspace = history(
    {
      'AGENTS.md': paragraphs(
        'Run `python -m shop.sync.worker`.',
        'The cart is in `com.acme.cart`.',
        'Prices are in `shop.prices`, and stock is in `shop.stock`. Read `shop.name` and `os.path`.',
        '```\nshopctl/\n├── shop/\n│   ├── prices/\n│   └── stock/\n├── java/\n└── bench/\n```',
      ),
      '.gitignore': 'shopctl\n',
      'shop/sync/worker.py': numbers(0),
      'shop/__init__.py': '',
      'shop/prices/a.py': 'a',
      'shop/stock.py': 'b',
      'java/com/acme/cart/Cart.java': 'c',
      'java/com/acme/Main.java': 'd',
      'bench/run.sh': 'e',
    },
    {
      ...{ 'shop/sync/worker.py': null, 'shop/index/worker.py': numbers(0) },
      ...{ 'shop/stock.py': null, 'shop/stock/__init__.py': 'b' },
      ...{ 'java/com/acme/cart/Cart.java': null, 'bench/run.sh': null },
    },
  );
  expect((await check(workspace)).issues.map(({ text, fix }) => [text, fix])).toEqual([
    ['shop.sync.worker', undefined],
    ['com.acme.cart', undefined],
    ['bench/', undefined],
  ]);
});

test('a count is not compared with a folder that has filled with other things', async () => {
  const files = (length) => Object.fromEntries(Array.from({ length }, (_, n) => [`src/agent/a${n}.go`, `${n}`]));
  const page = { 'AGENTS.md': '`src/agent/` has 7 implementations.\n' };
  const grown = history({ ...page, ...files(7) }, files(8));
  expect(textsOf(await check(grown))).toEqual([]);
  expect(textsOf(await check(grown, { strict: true }))).toEqual(['7 implementations']);
  expect(textsOf(await check(history({ ...page, ...files(7) }, files(20)), { strict: true }))).toEqual([]);
});

test('a count of a folder that the line does not cite is only suspicious, unless its files are numbered', async () => {
  const files = (length) =>
    Object.fromEntries(
      Array.from({ length }, (_, n) => [`src/tools/t${n}.go`, `migrations/${n + 1}.sql`])
        .flat()
        .map((path) => [path, path]),
    );
  const page = paragraphs('All 7 editor tools are there.', 'It runs 7 migrations.');
  const { issues } = await check(history({ 'AGENTS.md': page, ...files(7) }, files(8)), { strict: true });
  expect(Object.fromEntries(issues.map(({ text, severity }) => [text, severity]))).toEqual({
    '7 editor tools': 'info',
    '7 migrations': 'warning',
  });
});

test('names and paths are found outside code spans, and where a namesake or a leftover hides them', async () => {
  const page = paragraphs(
    '---\nglobs: jobs/**/*.py\n---',
    'The **CartLoader** reads conf/site.yml, and GitHub hosts it.',
    '```mermaid\ngraph TD\n  A --> priceOf\n```',
    '```sh\nSHOP_DEBUG=1 pytest tests/test_a.py::test_total\ndocker compose -f compose.dev.yml up\n```',
    'The tool `shop_search` finds goods.',
    'Post with `Ledger.post()` or `Audit.post()`.',
    'Call `Cart.empty()` or `Cart.add()`, and `saveOrder(order, force)`.',
    'Rounding uses `roundCents`. It is all in `src/app.ts`.',
  );
  const cart = (more) => `export class Cart {\n  add(item) {\n  }\n${more}}\n`;
  const post = '    def post(self):\n        pass\n';
  const others = { 'src/bin.ts': 'export class Bin {\n  empty() {\n  }\n}\n', 'src/index.ts': 'root' };
  const workspace = history(
    {
      ...others,
      '.cursor/rules/shop.mdc': page,
      'web/AGENTS.md': 'Start at `src/index.ts`.\n',
      'web/src/index.ts': 'web',
      'jobs/mail/send.py': 'send',
      'books.py': `class Ledger:\n${post}\nclass Audit:\n${post}`,
      'conf/site.yml': 'a: 1\n',
      'compose.dev.yml': 'services: {}\n',
      'tests/test_a.py': 'def test_total():\n    pass\n',
      'src/cart.ts': `${cart('  empty() {\n  }\n')}export function saveOrder(order, force) {\n}\n`,
      'src/app.ts': `class CartLoader {}\n${fn('priceOf')}${fn('roundCents')}process.env.SHOP_DEBUG;\ntool('shop_search');\n`,
    },
    {
      'web/src/index.ts': null,
      'jobs/mail/send.py': null,
      'books.py': `class Ledger:\n    pass\n\nclass Audit:\n${post}`,
      'conf/site.yml': null,
      'compose.dev.yml': null,
      'tests/test_a.py': 'import os\n',
      'src/cart.ts': `${cart('')}export function saveOrder(order) {\n}\n`,
      'src/app.ts': "fail('Try the shop_search tool first');\n",
      'src/money.ts': fn('roundCents'),
    },
  );
  const expected = `jobs/**/*.py CartLoader conf/site.yml priceOf SHOP_DEBUG test_total compose.dev.yml shop_search
    post empty saveOrder src/app.ts src/index.ts`.split(/\s+/);
  expect(textsOf(await check(workspace)).sort()).toEqual(expected.sort());
  // The second check takes the past from the cache.
  workspace.write({ 'src/later.ts': 'later' });
  expect(textsOf(await check(workspace)).sort()).toEqual(expected);
});

test("notes, a documentation site and a test's strings do not keep a name alive, but a setting does", async () => {
  const lost = ['SHOP_ENDPOINT', 'DbHelper', 'note_create', 'add_group', 'pageSize'];
  const workspace = history(
    {
      'AGENTS.md': paragraphs(
        ...[...lost.slice(0, -1), 'SHOP_MODE', 'mail_queue'].map((name) => `Mind \`${name}\`.`),
        '```js\nconst size = options.pageSize + rowCount;\n```',
      ),
      'app.js': `process.env.SHOP_ENDPOINT;\nprocess.env.SHOP_MODE;\nclass DbHelper {}\ntool('add_group');\ntool('mail_queue');\n`,
      'list.ts': 'interface Options {\n  pageSize: number;\n  rowCount: number;\n}\n',
      'notes.py': 'def note_create():\n    pass\n',
    },
    {
      'app.js': '',
      'list.ts': '',
      'notes.py': 'HELP = """\n- note_create: Makes a new note\n"""\n',
      'tasks.json': '{ "todo": "Read the \\"host\\" from SHOP_ENDPOINT" }\n',
      'launch.json': '{ "env": { "SHOP_MODE": "dev" } }\n',
      'docs/.vitepress/config.ts': "link({ text: 'DbHelper' });\n",
      'app.test.js': "send('add_group');\nconst queue = 'mail_queue';\n",
    },
  );
  expect(textsOf(await check(workspace))).toEqual(lost);
});

test("an example's variable is only suggested for the one in its place, and lives on in a comment", async () => {
  const workspace = history(
    {
      'AGENTS.md': 'Set `MAIL_KEY` and `SDK_REGION`.\n',
      '.env.example': 'MAIL_KEY=your-key-goes-here\nSDK_REGION=eu\n',
    },
    { '.env.example': 'MAPS_KEY=your-key-goes-here\n# SDK_REGION=eu\n' },
  );
  expect((await check(workspace)).issues).toMatchObject([{ text: 'MAIL_KEY', fix: 'MAPS_KEY', fixable: false }]);
});

test('a deleted file declared its component, and a class that went long before the line is drift too', async () => {
  const lines = ['Show a `PriceCard`.', 'Import `smart_search`.', 'Carts use `CartStore`.', 'CartStore is slow.'];
  const fine = [
    'We had a `MailQueue`.',
    'Name it e.g. `UserPanel`.',
    'Call `rate_limit`.',
    'Wrap `OpenTelemetry`.',
    'Send `OrderPaid`.',
  ];
  const workspace = history({ 'a.txt': 'a' });
  const old = {
    'cart_store.py': 'CartStore',
    'MailQueue.py': 'MailQueue',
    'UserPanel.py': 'UserPanel',
    'rate_limit.py': 'A',
    'OpenTelemetry.py': 'B',
    'OrderPaid.py': 'OrderPaid',
  };
  for (const [index, files] of [
    Object.fromEntries(Object.entries(old).map(([path, name]) => [path, `class ${name}:\n    pass\n`])),
    Object.fromEntries(Object.keys(old).map((path) => [path, null])),
    { 'AGENTS.md': paragraphs(...lines, ...fine), 'PriceCard.vue': '<template />', 'smart_search.py': 'x = 1\n' },
    { 'PriceCard.vue': null, 'PriceTag.vue': '<template />', 'OrderPaidEvent.py': '', 'smart_search.py': null },
  ].entries()) {
    workspace.write(files);
    workspace.commit('Step', `2026-0${index + 4}-01T12:00:00Z`);
  }
  const { issues } = await check(workspace);
  expect(issues).toMatchObject([
    {
      text: 'PriceCard',
      severity: 'error',
      fixable: false,
      message: expect.stringContaining('renamed to PriceTag.vue'),
    },
    { text: 'smart_search', severity: 'warning' },
    { text: 'CartStore', severity: 'warning', message: expect.stringContaining('removed from cart_store.py') },
    { text: 'CartStore', line: 7 },
  ]);
});

test('a line is as old as it was in a page twice renamed, and a squash may have dropped its name just before', async () => {
  const page = 'Call `loadAll()`.\n';
  const workspace = sandbox();
  const commit = (date, files) => {
    workspace.write(files);
    workspace.commit('Step', `${date}T12:00:00Z`);
  };
  commit('2025-10-01', { '.cursorrules': page, 'src/a.ts': fn('loadAll') + fn('saveAll') });
  commit('2025-10-02', { 'src/a.ts': fn('saveAll') });
  commit('2025-12-01', { '.cursorrules': null, 'docs/rules.md': page });
  commit('2026-02-01', { 'docs/rules.md': null, 'AGENTS.md': page });
  commit('2026-03-01', { 'src/a.ts': '' });
  commit('2026-03-03', { 'GEMINI.md': 'Call `saveAll()`, and `loadAll()` too.\n' });
  expect((await check(workspace)).issues).toMatchObject([
    { file: 'AGENTS.md', text: 'loadAll', severity: 'error' },
    { file: 'GEMINI.md', text: 'saveAll', severity: 'warning' },
  ]);
});

test('with --since, a line that the branch adds needs no history to be wrong', async () => {
  const old = 'Call `neverWas()`, from `nowhere.ts`.';
  const added = 'Totals are `sumLines()`, in the file `totals.ts`. Prefer `useMemo`, and call `start()`.';
  const workspace = history(
    { 'AGENTS.md': paragraphs(old), 'src/app.ts': fn('start') },
    { 'AGENTS.md': paragraphs(`First: ${old}`, added) },
  );
  expect(textsOf(await check(workspace))).toEqual([]);
  expect(textsOf(await check(workspace, { since: 'HEAD~1' }))).toEqual(['sumLines', 'totals.ts']);
});

test("a crate's features are names of the project's own, and its other settings are not", async () => {
  const crate = (offered, used, setting) =>
    `[package]\nname = "shop"\n${setting} = "shop"\n\n[features]\n${offered} = []\n\n[dependencies]\n` +
    `db = { version = "1", features = [\n  "${used}",\n  "with-time",\n] }\n`;
  const page = 'The `fast-cart` feature needs `old-tls` and `with-time` of the driver. We set `default-run`.\n';
  const workspace = history(
    { 'AGENTS.md': page, 'Cargo.toml': crate('fast-cart', 'old-tls', 'default-run') },
    { 'Cargo.toml': crate('full', 'new-tls', 'description') },
  );
  expect(textsOf(await check(workspace))).toEqual(['fast-cart', 'old-tls']);
});

test('with --since, git is started no more often for many cited files than for one', () => {
  const gitStartsWith = (count) => {
    const names = Array.from({ length: count }, (_, index) => `loadPart${index}`);
    const files = Object.fromEntries(names.map((name) => [`src/${name}Job.ts`, fn(name)]));
    const page = paragraphs(...names.map((name) => `\`${name}\` in \`src/${name}Job.ts\` loads it.`));
    const workspace = history({ ...files, 'AGENTS.md': page }, { 'src/loadPart0Job.ts': '' });
    const env = { GIT_TRACE: `${workspace.root}/.git/trace` };
    expect(workspace.json(['check', '--since', 'HEAD~1'], { env }).issues).toMatchObject([{ text: 'loadPart0' }]);
    return workspace.read('.git/trace').match(/built-in: git/g).length;
  };
  // Whether two questions share a process depends on which answer comes first.
  expect(gitStartsWith(30)).toBeLessThan(gitStartsWith(1) + 10);
});

test('--fix only suggests a new name that may mean something else', async () => {
  const code = (enabled, timeout, total, dsn, host) =>
    `export function ${enabled}(user) {\n  const flags = readFlags(user.id, { fresh: true });\n  return flags.includes('beta');\n}\n` +
    `export function ${timeout}(config) {\n  const given = Number(config.get('timeout') ?? 30);\n  return Math.min(given, config.limit);\n}\n` +
    `export function ${total}(cart) {\n  const prices = cart.items.map((item) => item.price);\n  return prices.reduce((a, b) => a + b, 0);\n}\n` +
    `reportErrorsTo(process.env.${dsn});\nconnectToServer(process.env.${host});\n`;
  const page = (total, host) =>
    paragraphs(
      'Show the beta when `isEnabled(user)` is true.',
      'Sleep for `timeoutSeconds(config)`.',
      'Errors go to `SENTRY_DSN_URL`.',
      `Charge \`${total}(cart)\`.`,
      `Requests go to \`${host}\`.`,
    );
  const workspace = history(
    {
      'AGENTS.md': page('sumPrices', 'API_HOST'),
      'app.js': code('isEnabled', 'timeoutSeconds', 'sumPrices', 'SENTRY_DSN_URL', 'API_HOST'),
    },
    { 'app.js': code('isDisabled', 'timeoutMs', 'cartTotal', 'DATADOG_API_KEY', 'SHOP_API_HOST') },
  );
  const { issues } = await check(workspace, { fix: true });
  expect(issues.map(({ fix }) => fix)).toEqual(['isDisabled', 'timeoutMs', 'DATADOG_API_KEY']);
  expect(workspace.read('AGENTS.md')).toBe(page('cartTotal', 'SHOP_API_HOST'));
});

test("a skill's dead path is still reported after its line is edited, and so is one in a dead link's label", async () => {
  const skill = (cart) => ({
    '.claude/skills/bill/SKILL.md': `Billing reads \`src/${cart}.js\` and \`src/tax.js\`.\n`,
  });
  const workspace = history(
    {
      ...skill('cart'),
      'AGENTS.md': 'See [the notes on `src/tax.js`](ops.md).\n',
      'src/tax.js': fn('tax'),
      'ops.md': '# Ops\n',
    },
    { 'src/tax.js': null, 'ops.md': null, 'src/basket.js': numbers(0) },
    skill('basket'),
  );
  expect(textsOf(await check(workspace)).sort()).toEqual(['ops.md', 'src/tax.js', 'src/tax.js']);
});

test("a branch's prefix, a scratch folder, an own package, a feature's release and a generated target are not drift", async () => {
  const lines = [
    '| `feat/` | A feature |\n| - | - |\n| `ci/` | The workflows |',
    'Drafts (`notes/scratch/`) are temporary.',
    'This is the `shop_client` library.',
    'Since `fastify` 4.2.0 the server retries.',
    'Run `make check`.',
    'Follow [the style](.editorconfig).',
  ];
  const manifest = (version) => JSON.stringify({ dependencies: { fastify: version } });
  const workspace = history(
    {
      'AGENTS.md': paragraphs(...lines),
      'ci/run.sh': 'true\n',
      Makefile: 'check:\n\ttrue\n',
      'Makefile.am': '',
      'demo/Makefile': 'all:\n\ttrue\n',
      'notes/scratch/one.md': '# One\n',
      'notes/plan.md': '# Plan\n',
      'shop_client/__init__.py': '',
      'demo/requirements.txt': 'shop_client\n',
      'package.json': manifest('4.2.0'),
      '.editorconfig': 'root = true\n',
    },
    {
      'ci/run.sh': null,
      Makefile: null,
      'notes/scratch/one.md': null,
      'demo/requirements.txt': 'six\n',
      'package.json': manifest('5.0.0'),
      '.editorconfig': null,
    },
  );
  const { issues } = await check(workspace);
  expect(issues.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^the link to .editorconfig .* 2 March(?: 2026)?$/),
  ]);
});
