import { expect, test } from 'vitest';
import { symbol } from '../../checkers/symbol.ts';
import { check, sampleProject, textsOf } from './sample-project.ts';

const fence = (language, ...lines) => `\`\`\`${language}\n${lines.join('\n')}\n\`\`\``;
const sections = (texts) => texts.map((text, index) => `## Part ${index}\n\n${text}`).join('\n\n');

test('an honest page comes out clean', async () => {
  const page = sections([
    'See `app.ts`, `src/app`, `src/app.js`, `src/app.ts:12`, `src/app.ts#startServer`, `src\\app.ts` and `src/*.ts`.',
    'Outside: `~/.shop/cache.json`, `/etc/shop.conf`, `example.com/shop/v2`, `GET /v1/users`, `10.0.0.0/8`, `@scope/thing`.',
    'Made up: `src/<name>.ts`, `src/your-tool.ts`, `src/PLUGIN/index.ts`, `src/[feature]/index.ts`, `src/{name}.ts`, `.spec.ts`, read/write, Chart.js.',
    'The file `src/login.ts`, which held the sign-in code for\nyears, was removed.',
    'There is no `src/db.ts`. Never add `src/utils.ts`.',
    'Tests sit beside the code, e.g. `src/cart.test.ts`. Read `src/local.ts` if it exists.',
    '### Removed\n\n- `src/login.ts`\n- `loadAll()`',
    'Step two retires `loadAll`. Until then this used `LegacyPage`.',
    'Chapters look so: `docs/part-2.md`.',
    '### Cache in `loadAll`\n\n**Status:** Superseded by Sessions\n\nIt lives in `src/login.ts`.',
    '<!--\n`src/login.ts` and [a link](none.md)\n-->',
    'Delete `node_modules/.cache/x.json` or `dist/a/b.js`.',
    fence(
      'sh',
      'cd web',
      'pnpm dev',
      'pnpm i',
      'pnpm -r run build',
      'npm run dev -w @shop/web',
      'make -j4 image',
      'cat src/app.ts > src/copied.ts',
    ),
    fence('sh', 'git clone https://example.com/other && cd other', 'npm run setup', 'node src/seed.js'),
    fence('', 'shop/', '├── src/', '│   ├── app.ts   # entry', '│   └── <name>.ts', '└── web/'),
    fence('js', 'const loadAll = () => {};', 'loadAll();', "import x from './src/login.ts';"),
    fence('', 'make sure that it builds'),
  ]);
  expect((await check(sampleProject(page))).issues).toEqual([]);
});

test('a claim is found wherever it stands', async () => {
  const cases = {
    'src/a1.ts': '| File | Job |\n| --- | --- |\n| `src/a1.ts` | Start |',
    'src/a2.ts': fence('sh', '$ node --test src/a2.ts'),
    'a3.ts': fence('', 'src/', '├── app.ts', '├── load.ts', '└── a3.ts'),
    'docs/a4.md': '@docs/a4.md',
    'src/a5.ts': 'Do not edit the bundle, but change src/a5.ts.',
    'docs/a6.md': '[Guide][g]\n\n[g]: docs/a6.md "Title"',
    'src/a7.ts': '> 1. Quoted\n>    - and nested `src/a7.ts`',
    'src/a8.ts': 'The sign-in code was replaced by `src/a8.ts`.',
    'login.ts': '- `src/`\n  - `login.ts` signs in',
    'src/log*.ts': 'Sign-in is in `src/log*.ts`.',
    'docs/a9.md': '[Cursor](mdc:docs/a9.md)',
    moment: 'Dates go through:\n\n### Libraries\n\n- **moment**',
  };
  const report = await check(sampleProject(sections(Object.values(cases))));
  expect(textsOf(report)).toEqual(Object.keys(cases));
});

test('an example is drift only when history shows that it was real', async () => {
  const workspace = sampleProject('Keep files small, e.g. `src/login.ts` or `src/cart.ts`.');
  expect(textsOf(await check(workspace))).toEqual(['src/login.ts']);
});

test('what is merely suspicious shows only under --strict, as info', async () => {
  const workspace = sampleProject('Logic is in `lib/cart.ts`, in `applyCoupon`. Test with `fakeCart`.', {
    'test/cart.ts': 'fakeCart();\n',
  });
  expect((await check(workspace)).issues).toEqual([]);
  const report = await check(workspace, { strict: true });
  expect(report.issues.map(({ text, severity }) => [text, severity])).toEqual([
    ['lib/cart.ts', 'info'],
    ['applyCoupon', 'info'],
  ]);
  expect(report).toMatchObject({ score: 98, passed: true });
});

test('a name is followed through a rewording and a rename of its page, and a mock does not keep it alive', async () => {
  const workspace = sampleProject(
    { 'CLAUDE.md': 'Call `loadAll`.\n' },
    { 'test/load.test.ts': 'mock({ loadAll });\n' },
  );
  workspace.write({ 'CLAUDE.md': null, 'AGENTS.md': 'To fetch many, call `loadAll`.\n' });
  workspace.commit('Serve more agents', '2026-03-04T12:00:00Z');
  workspace.write({ 'GEMINI.md': 'Our supplier has a `LegacyPage`.\n' });
  workspace.commit('Note a name that is not ours any more', '2026-04-05T12:00:00Z');
  expect((await check(workspace)).issues).toMatchObject([{ file: 'AGENTS.md', text: 'loadAll', fix: 'loadEach' }]);
});

test('a name is drift when the commit that wrote its line also took it out of the code', async () => {
  const workspace = sampleProject('Be brief.', { 'GEMINI.md': 'Pages extend `LegacyPage`.\n' });
  workspace.write({ 'src/later.ts': 'export const later = 1;\n' });
  workspace.commit('Go on', '2026-03-04T12:00:00Z');
  expect(textsOf(await check(workspace))).toEqual(['LegacyPage']);
});

test('a page that tells of a removal, in the commit that made it, has not drifted', async () => {
  const story = 'Two things were a burden:\n\n- `LegacyPage` hid the layout.\n- `docs/intro.md` repeated the guide.\n';
  expect(textsOf(await check(sampleProject('Be brief.', { 'GEMINI.md': story })))).toEqual([]);
  expect(textsOf(await check(sampleProject(story)))).toEqual(['LegacyPage', 'docs/intro.md']);
});

test("a path from a neighbouring package's name holds when that package moves", async () => {
  const page = { 'crates/cart/AGENTS.md': 'Rates come from `tax/src/rates.rs`.\n' };
  const rates = 'pub fn rate() -> u32 {\n    19\n}\n';
  const workspace = sampleProject(
    { ...page, 'crates/tax/src/rates.rs': rates },
    { 'crates/tax/src/rates.rs': null, 'crates/money/tax/src/rates.rs': rates },
  );
  expect(textsOf(await check(workspace))).toEqual([]);
});

test("one of a library's options in the place of another is no rename", async () => {
  const query = (option) =>
    `export const rows = useQuery({\n  ${option}: [],\n  queryKey: ['rows'],\n  retry: false,\n});\n`;
  const page = { 'AGENTS.md': 'Give a query its `initialData`.\n', 'GEMINI.md': '`initialData` is banned.\n' };
  const workspace = sampleProject(
    { ...page, 'src/rows.ts': query('initialData') },
    { 'src/rows.ts': query('placeholderData') },
  );
  const { issues } = await check(workspace, { strict: true }, [symbol]);
  expect(issues.map(({ file, fix, severity }) => [file, fix, severity])).toEqual([['AGENTS.md', undefined, 'info']]);
});

test("a tree's top is the checkout, though a file once had its name", async () => {
  const page = fence('', 'shop/', '├── src/', '│   └── app.ts', '└── web/');
  const workspace = sampleProject({ 'AGENTS.md': page, shop: '#!/bin/sh\n' }, { shop: null });
  expect(textsOf(await check(workspace))).toEqual([]);
});

test('a stale tree is still a picture of the project, unless most of it is gone', async () => {
  const gone = ['cart.ts', 'login.ts', 'tax.ts'];
  const workspace = sampleProject(
    { 'src/cart.ts': 'cart', 'src/tax.ts': 'tax' },
    { 'src/cart.ts': null, 'src/tax.ts': null },
  );
  // Written after the files went, as when a page is restored or copied.
  const draw = (...kept) => {
    workspace.write({ 'AGENTS.md': fence('', 'src/', ...[...kept, ...gone].map((name) => `├── ${name}`)) });
    workspace.commit('Draw the tree', '2026-03-05T12:00:00Z');
    return check(workspace);
  };
  expect(textsOf(await draw('app.ts', 'load.ts', 'money.ts', 'session.ts'))).toEqual(gone);
  expect(textsOf(await draw('app.ts'))).toEqual([]);
});

test('a name is alive in source of any encoding, but not as part of a longer one', async () => {
  const utf16 = Buffer.from('\uFEFFloadAll();\r\n', 'utf16le');
  const workspace = sampleProject('Call `loadAll` and `LegacyPage`, and set `SHOP_API_HOST`.', {
    'src/wide.ts': utf16,
    'src/marked.ts': '\uFEFFSHOP_API_HOST',
    'src/longer.ts': 'LegacyPages(); MyLegacyPage();\n',
  });
  expect(textsOf(await check(workspace))).toEqual(['LegacyPage']);
});

test('versions, toolchains and tasks are read from each kind of manifest', async () => {
  const page = (go, python, axum, django, cobra, recipe, task) =>
    `## Stack\n\n- Go ${go}\n- Python ${python}\n- **Axum ${axum}**\n- **Django ${django}**\n- cobra v${cobra}\n\nRun \`just ${recipe}\` and \`task ${task}\`.\n`;
  const workspace = sampleProject({
    'go.mod':
      'module example.com/shop\n\ngo 1.24\n\nrequire (\n\tgithub.com/spf13/cobra v1.9.1\n\tcloud.example.com/go v1.21.0\n)\n',
    'pyproject.toml': '[project]\nrequires-python = ">=3.11"\n',
    'requirements.txt': 'Django==5.2.1\n',
    'Cargo.toml': '[dependencies.axum]\nversion = "0.8"\n',
    justfile: 'set shell := ["bash"]\nserve port="80":\n  run\n',
    'Taskfile.yml': 'tasks:\n  db:up:\n    aliases: [up]\n',
    'AGENTS.md': page('1.24', '3.12', '0.8', '5', '1.9', 'serve', 'up'),
    'docs/old.md': page('1.21', '3.9+', '0.7', '4.2', '2', 'shell', 'db:down'),
  });
  expect((await check(workspace)).issues).toEqual([]);
  expect(textsOf(await check(workspace, { files: ['docs/old.md'] }))).toEqual([
    'Go 1.21',
    'Python 3.9+',
    'Axum 0.7',
    'Django 4.2',
    'cobra v2',
    'shell',
    'db:down',
  ]);
});

test('the calendar alone is a warning; an error needs a cited file that changed', async () => {
  const old = (file) =>
    `---\nlast_updated: 2025-01-01\n---\nRun \`pnpm build\`, \`pnpm test\`, \`pnpm check\`. See \`${file}\`.\n`;
  const workspace = sampleProject({
    '.mex/context/a.md': old('Makefile'),
    '.mex/context/b.md': old('src/app.ts'),
    'AGENTS.md': old('src/app.ts'),
  });
  expect((await check(workspace)).issues).toMatchObject([
    { file: '.mex/context/a.md', severity: 'warning' },
    {
      file: '.mex/context/b.md',
      severity: 'error',
      message: 'last updated 433 days and 1 commit ago: src/app.ts changed since',
    },
  ]);
});
