import { expect, test } from 'vitest';
import { count } from '../../checkers/count.ts';
import { dependency } from '../../checkers/dependency.ts';
import { path } from '../../checkers/path.ts';
import { symbol } from '../../checkers/symbol.ts';
import { value } from '../../checkers/value.ts';
import { check, sampleProject } from './sample-project.ts';

const files = (folder, names, extension) =>
  Object.fromEntries(names.split(' ').map((name) => [`${folder}/${name}.${extension}`, `${name}\n`]));

/** Each line is given with what it must get: a warning, an info under `--strict`, or nothing. */
async function expectVerdicts(checker, lines, before, changes) {
  const pages = Object.fromEntries(lines.map(([line], index) => [`.cursor/rules/${index}.md`, `${line}\n`]));
  const { issues } = await check(sampleProject({ ...pages, ...before }, changes), { strict: true }, [checker]);
  const verdicts = lines.map(([line], index) => [
    line,
    ...issues.filter(({ file }) => file === `.cursor/rules/${index}.md`).map(({ severity }) => severity),
  ]);
  expect(verdicts).toEqual(lines);
}

test('a count is a warning only when it is of the things that changed', () =>
  expectVerdicts(
    count,
    [
      ['`src/commands/` has 4 commands.', 'warning'],
      ['`src/commands/` has 4 commands (Node + Bun).', 'warning'],
      ['`src/commands/` has 4 shell commands (incl. `add`) + 1 hidden.'],
      ['`src/commands/` has four commands, plus a worker.'],
      ['`src/commands/` has 4 public commands.', 'info'],
      ['At launch there were 4 commands in `src/commands/`.'],
      ['All 12 commands are in `src/commands/`.', 'info'],
      ['`src/themes/` has 3 themes.'],
      ['`src/drivers/` has 5 drivers.', 'info'],
      ['It charges through adyen, klarna, mollie or stripe.', 'info'],
      ['`src/pay/` has adyen, klarna, mollie and stripe.', 'warning'],
      ['`src/wire/` has `Ask`, `Ping`, `Pong` and `Reply`.', 'info'],
      ['`OrderState` is read in 3 places.', 'info'],
      ['`OrderState` has 3 states.', 'warning'],
      ['Start-up runs migrations 1-6.', 'warning'],
      ['Migrations 1-6 build the first schema.', 'info'],
    ],
    {
      ...files('src/commands', 'add list pay ship', 'ts'),
      ...files('src/themes', 'dark light sepia', 'css'),
      ...files('src/drivers', 'mysql oracle redis mongo sqlite', 'ts'),
      ...files('src/pay', 'adyen klarna mollie stripe', 'ts'),
      ...files('src/wire', 'Ask Ping Pong Reply', 'ts'),
      ...files('migrations', '1 2 3 4 5 6', 'sql'),
    },
    {
      ...files('src/commands', 'worker', 'ts'),
      ...files('src/themes', 'loader', 'ts'),
      ...files('migrations', '7', 'sql'),
      'src/pay/klarna.ts': null,
      'src/wire/Pong.ts': null,
      'src/wire/Ping.ts': 'export class Ping {}\nexport class Pong {}\n',
      ...Object.fromEntries(['mysql', 'oracle', 'sqlite'].map((name) => [`src/drivers/${name}.ts`, null])),
    },
  ));

test("a value is reported only where the line gives it as the project's own", () => {
  const code = (wait, size, model) => ({
    'deploy.yml': `drain_timeout: ${wait}\nmodel: "${model}"\n`,
    'src/pool.rs': `let pool_size = ${size};\n`,
  });
  return expectVerdicts(
    value,
    [
      ['We set `MAX_ITEMS=50`.', 'warning'],
      ['To see a full cart, set `MAX_ITEMS=50`.'],
      ['Set `MAX_ITEMS` to 50 (the default).', 'warning'],
      ['`MAX_ITEMS` must be at least 50.'],
      ['`MAX_ITEMS` allows up to 50.', 'warning'],
      ['`drain_timeout` is 30 seconds.', 'warning'],
      ['`pool_size` is 16.'],
      ['Answers come from `acme-5-mini`.', 'warning'],
      ['Be careful. `acme-5-mini` ignores the seed.'],
      ['Omit the seed for `acme-5-mini`.'],
    ],
    code('30s', '16', 'acme-5-mini'),
    code('2m', '16u32', 'acme-6-mini'),
  );
});

test('a page that says where code went describes that repository, but its old paths are still wrong', async () => {
  const guide =
    'Call `printLabel()` with `pdfkit`.\n\nIts tests are in `spec/labels/`.\n\nRun `printer/src/label.js` or `printer/spec/**/*.js`.\n\nSet `SHOP_API_HOST`.\n';
  const printer = {
    'printer/package.json': '{ "dependencies": { "pdfkit": "^1.0.0" } }\n',
    'printer/src/label.js': 'export function printLabel(order) {\n  return order.address;\n}\n',
    'printer/spec/labels/one.js': 'check();\n',
  };
  const workspace = sampleProject({ 'AGENTS.md': guide, 'GEMINI.md': guide, ...printer });
  workspace.write({
    'AGENTS.md': `The printer now lives in its own repository.\n\n## Labels\n\n${guide}`,
    ...Object.fromEntries(Object.keys(printer).map((path) => [path, null])),
  });
  workspace.commit('Drop the printer', '2026-03-05T12:00:00Z');
  const { issues } = await check(workspace, {}, [path, symbol, dependency]);
  const textsIn = (page) => issues.filter(({ file }) => file === page).map(({ text }) => text);
  expect(textsIn('AGENTS.md')).toEqual(['printer/src/label.js', 'printer/spec/**/*.js', 'SHOP_API_HOST']);
  expect(textsIn('GEMINI.md')).toEqual([
    'printLabel',
    'pdfkit',
    'spec/labels/',
    'printer/src/label.js',
    'printer/spec/**/*.js',
    'SHOP_API_HOST',
  ]);
});

test("any program's arguments are read from the folder that a `cd` entered", async () => {
  const page = '```sh\ncd web\nrunner FILE=spec/cart.js\nrunner FILE=spec/pay.js\n```\n';
  const [cart, pay] = ['checkCart(1, 2, 3);\n', 'export const paid = (order) => order.total === 0;\n'];
  const workspace = sampleProject(
    { 'AGENTS.md': page, 'spec/cart.js': cart, 'web/spec/pay.js': pay },
    { 'spec/cart.js': null, 'web/spec/cart.js': cart, 'web/spec/pay.js': null, 'web/spec/paid.js': pay },
  );
  const { issues } = await check(workspace, {}, [path]);
  expect(issues.map(({ text, fix }) => [text, fix])).toEqual([['spec/pay.js', 'spec/paid.js']]);
});
