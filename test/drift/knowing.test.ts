import { expect, test } from 'vitest';
import { brokenLink } from '../../checkers/broken-link.ts';
import { command } from '../../checkers/command.ts';
import { path } from '../../checkers/path.ts';
import { symbol } from '../../checkers/symbol.ts';
import { declares } from '../../src/code/index.ts';
import { check, sampleProject } from './sample-project.ts';

const said = ({ issues }) => issues.map(({ file, message }) => `${file} ${message.replace(/ in \w{7}, 3 March/, '')}`);

test('a skill, or a line in another language, that first names a thing after its removal means to', async () => {
  const [kept, reworded, added] = ['kept', 'reworded', 'added'].map((name) => `.claude/skills/${name}/SKILL.md`);
  const line = 'Read `docs/intro.md`.\n';
  const workspace = sampleProject({ [kept]: line, [reworded]: line });
  workspace.write({
    [reworded]: 'First read `docs/intro.md`.\n',
    [added]: line,
    'AGENTS.md': line,
    'GEMINI.md': '`docs/intro.md` 已被指南替代。\n',
  });
  workspace.commit('Write more', '2026-03-05T12:00:00Z');
  const { issues } = await check(workspace, {}, [path]);
  expect(issues.map(({ file }) => file).sort()).toEqual([kept, reworded, 'AGENTS.md']);
});

test('a link whose label is its path is one finding, and its fix mends both', async () => {
  const links = (name) => `[\`src/${name}\`](src/${name})\n\n[${name}](src/${name})\n\n[src/${name}](src/${name})\n`;
  const dead = '\n[`intro.md`](docs/intro.md)\n';
  const workspace = sampleProject({ 'AGENTS.md': links('login.ts') + dead });
  const { issues } = await check(workspace, {}, [path, brokenLink]);
  expect(issues.map(({ line, code }) => `${line} ${code}`)).toEqual([1, 3, 5, 7].map((line) => `${line} BROKEN_LINK`));
  await check(workspace, { fix: true }, [path, brokenLink]);
  expect(workspace.read('AGENTS.md')).toBe(links('session.ts') + dead);
});

test('a fix is only suggested where the new place or name may have another role', async () => {
  const moves = { 'forms/order.md': 'old-forms/order.md', '.bot/persona.md': 'people/persona.md' };
  const text = (file) => `All about ${file}.\n`.repeat(5);
  const page =
    'See `forms/order.md` and `.bot/persona.md`.\n\nRun `npm run serve`.\n\n```ts\nawait loadAll(ids);\n```\n';
  const scripts = (name) => ({ 'package.json': JSON.stringify({ scripts: { [name]: 'node server.js' } }) });
  const workspace = sampleProject(
    {
      'AGENTS.md': page,
      ...scripts('serve'),
      ...Object.fromEntries(Object.keys(moves).map((old) => [old, text(old)])),
    },
    {
      ...scripts('serve:legacy'),
      ...Object.fromEntries(
        Object.entries(moves).flatMap(([old, now]) => [
          [old, null],
          [now, text(old)],
        ]),
      ),
    },
  );
  const { issues } = await check(workspace, { fix: true }, [path, command, symbol]);
  expect(issues.map(({ fix }) => fix)).toEqual([...Object.values(moves), 'serve:legacy', 'loadEach']);
  expect(workspace.read('AGENTS.md')).toBe(page);
});

test('a message says what became of a folder, a file or a string, and when', async () => {
  const page =
    '`src/jobs/*.ts` run at night.\n\nSee `src/cart.ts`.\n\nSee `by_price` in `src/sort.ts`.\n\nUse `rebase`.\n\nSee `css/site.css` in the app, `web/`.\n';
  const style = 'body { margin: 0 }\n';
  const workspace = sampleProject(
    {
      'AGENTS.md': page,
      'src/jobs/mail.ts': 'mail();\n',
      'src/cart.ts': 'export function rebase() {}\n',
      'src/sort.ts': "sortWith('by_price', compare);\n",
      'css/site.css': style,
    },
    {
      'src/jobs/mail.ts': null,
      'src/cart.ts': null,
      'src/cart/items.ts': 'items();\n',
      'src/sort.ts': 'sort();\n',
      'css/site.css': null,
      'web/css/site.css': style,
    },
  );
  expect(said(await check(workspace, {}, [path, symbol]))).toEqual([
    'AGENTS.md src/jobs/*.ts matches no file: the folder src/jobs/ is gone, and its last match was deleted',
    'AGENTS.md src/cart.ts does not exist: deleted; see the folder src/cart/',
    'AGENTS.md by_price is no longer in the code: removed from src/sort.ts',
  ]);
});

test('what a file that git lacks may now provide is only suspicious', async () => {
  const page = 'Run `make image` and `pnpm changeset`.\n\nEdit `settings.local.json`, and your `shop.yml`.\n';
  const before = {
    'AGENTS.md': page,
    'package.json': '{ "scripts": { "changeset": "changeset" } }',
    'settings.local.json': '{}',
    'examples/small/shop.yml': 'items: 3\n',
  };
  const changes = {
    Makefile: '-include vendor/tools/Makefile\n',
    'settings.local.json': null,
    'examples/small/shop.yml': null,
  };
  const { issues } = await check(sampleProject(before, changes), { strict: true }, [path, command]);
  expect(issues.map(({ text, severity }) => `${text} ${severity}`)).toEqual(
    ['image', 'changeset', 'settings.local.json'].map((text) => `${text} info`),
  );
});

test('a variable that no code read is not gone merely because its example file is', async () => {
  const before = { 'AGENTS.md': 'Set `MAPS_API_TOKEN`.\n', '.env.example': 'MAPS_API_TOKEN=\nPORT=1\n' };
  const found = async (example) =>
    (await check(sampleProject(before, { '.env.example': example }), {}, [symbol])).issues;
  expect(await found(null)).toEqual([]);
  expect(await found('PORT=1\n')).toMatchObject([{ text: 'MAPS_API_TOKEN' }]);
});

test('a type that is only used is not taken for declared', () => {
  const uses = [
    '    Gate ready = new Gate(false);',
    '    Gate ready = open();',
    '  private readonly gate: Gate;',
    'public class Door extends Gate {',
    'public Gate<String> find(int id) {',
    'private static Gate shared = open();',
  ];
  const declarations = [
    '\tGate Kind = iota',
    'public List<String> Gate { get; set; }',
    'public Task<T> Gate<T>(T id)',
    'private async Gate<T extends Map<A, B>>(id: T): Promise<T> {',
    'static Gate: u8 = 1;',
    'static Gate = 1;',
    'public static Gate open(int id) => null; class Gate {',
  ];
  expect([...uses, ...declarations].filter((line) => declares(line, 'Gate'))).toEqual(declarations);
});
