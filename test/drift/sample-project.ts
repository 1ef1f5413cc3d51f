import { CHECKERS } from '../../checkers/index.ts';
import { checkDrift } from '../../src/drift/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const manifest = (scripts, dependencies) =>
  json({ name: 'shop', engines: { node: '>=22' }, scripts, dependencies, devDependencies: { typescript: '^5.9.0' } });

const LOGIN = 'export function signIn(user) {\n  return user.isActive;\n}\n';
const PRICE = 'export function formatPrice(cents) {\n  return Math.floor(cents / 100);\n}\n';
const loader = (name) => `export function ${name}(ids) {\n  return ids.map(fetchOne);\n}\n`;
const app = (more) => `export function startServer() {\n  write('docs/routes.json');\n}\n${more}`;

const settings = (items, port, states) =>
  `export const MAX_ITEMS = ${items};\nexport const CART_TTL_MS = 5 * 60 * 1000;\nlisten({ port: ${port} });\nexport enum OrderState { ${states} }\n`;

const BEFORE = {
  'src/settings.ts': settings(50, 3000, 'Open, Paid, Sent'),
  ...Object.fromEntries(['de', 'en', 'fr'].map((locale) => [`src/locales/${locale}.json`, '{}\n'])),
  '.gitignore': 'dist/\n',
  'pnpm-lock.yaml': '',
  'package.json': manifest(
    { build: 'tsc', test: 'vitest', lint: 'biome check' },
    { express: '^5.1.0', fastify: '^5.0.0', moment: '^2.0.0' },
  ),
  'web/package.json': json({ name: '@shop/web', scripts: { dev: 'vite' }, dependencies: { react: '^19.1.0' } }),
  Makefile: 'image:\n\tdocker build .\n',
  'docs/guide.md': '# Guide\n\n## First run\n',
  'docs/intro.md': '# Introduction\n',
  'src/app.ts': app(
    `${PRICE}export class LegacyPage {}\nconnect(process.env.SHOP_API_HOST);\nrender({ onKeyUp, style: 'kebab-case', rows: rows.toSorted() });\n`,
  ),
  'src/login.ts': LOGIN,
  'src/load.ts': loader('loadAll'),
};

const CHANGES = {
  'src/settings.ts': settings(80, 4000, 'Open, Paid, Sent, Lost'),
  'src/locales/ja.json': '{}\n',
  'package.json': manifest(
    { build: 'tsc', test: 'vitest', check: 'biome check' },
    { express: '^5.1.0', fastify: '^5.0.0' },
  ),
  'docs/intro.md': null,
  'src/app.ts': app('// LegacyPage is not needed.\n'),
  'src/money.ts': PRICE,
  'src/login.ts': null,
  'src/session.ts': LOGIN,
  'src/load.ts': loader('loadEach'),
};

const NOW = new Date('2026-03-10T12:00:00Z');

/** A project in which the pages were written on 1 March, and the code changed under them on 3 March. */
export function sampleProject(pages, changes = {}) {
  const workspace = sandbox();
  workspace.write({ ...BEFORE, ...(typeof pages === 'string' ? { 'AGENTS.md': `${pages}\n` } : pages) });
  workspace.commit('Start', '2026-03-01T12:00:00Z');
  workspace.write({ ...CHANGES, ...changes });
  workspace.commit('Change the code', '2026-03-03T12:00:00Z');
  return workspace;
}

export const check = (workspace, options = {}, checkers = CHECKERS) =>
  checkDrift(projectOf(workspace, { now: () => NOW }), checkers, options);

export const textsOf = (report) => report.issues.map(({ text }) => text);
