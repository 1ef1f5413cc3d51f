// Runs the README's own install commands, and the workflow's, on each npm that users have.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { installNode24, NODE_24 } from '../real-agents/releases.mjs';
import { CHECKOUT, Workspace } from '../support/workspace.mjs';

const TIMEOUT_MS = 900_000;
const OPTIONS = { timeout: TIMEOUT_MS, concurrent: true };
/** Each npm, with a Node that it runs on. */
const NODES = { 10: process.execPath, 11: process.execPath, latest: NODE_24 };
const tools = new Workspace({ git: false });

/** The one command of a page that holds this. */
function commandIn(page, part) {
  const commands = readFileSync(join(CHECKOUT, page), 'utf8').match(/npm (?:ci|pack|install)\b.*?(?=`| +#|$)/gm);
  const found = [...new Set(commands.filter((command) => command.includes(part)))];
  expect(found, `the commands with "${part}" in ${page}`).toHaveLength(1);
  return found[0];
}

/** npm needs this machine's registry settings, but not those of the `npm run` that started the tests. */
async function shell(version, cwd, command, added = {}) {
  const inherited = /^npm_(?:package|lifecycle|command|execpath|node_|config_(?:(?:local_|global_)?prefix|allow))/i;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    PATH: [tools.path(`${version}/bin`), process.env.PATH].join(delimiter),
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_prefer_offline: 'true',
    ...added,
  };
  return (await promisify(execFile)('sh', ['-ec', command], { cwd, env })).stdout;
}

beforeAll(async () => {
  await installNode24();
  for (const [version, node] of Object.entries(NODES)) {
    const bin = tools.path(`${version}/bin`);
    mkdirSync(bin, { recursive: true });
    await shell(version, tools.root, `npm install --prefer-online --prefix ${version} npm@${version}`);
    symlinkSync(node, join(bin, 'node'));
    symlinkSync(tools.path(`${version}/node_modules/npm/bin/npm-cli.js`), join(bin, 'npm'));
    expect(await shell(version, tools.root, 'npm --version')).toMatch(
      version === 'latest' ? /^1[2-9]\./ : `${version}.`,
    );
  }
}, TIMEOUT_MS);

const workspaces = [tools];
afterAll(() => {
  for (const workspace of workspaces) workspace.remove();
});

function newWorkspace() {
  workspaces.push(new Workspace());
  return workspaces.at(-1);
}

/** A repository with the working tree, as a clone would have it. */
function copyOfCheckout() {
  const source = newWorkspace();
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const file of execFileSync('git', listing, { cwd: CHECKOUT, encoding: 'utf8' }).split('\0'))
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), source.path(file));
  source.commit('The working tree');
  return source;
}

/** Runs what needs the bundle's other files: templates, WebAssembly grammars and lazy chunks. */
async function expectWorkingInstall(workspace, prefix) {
  const mixai = async (...args) => (await workspace.runAsync(join(prefix, 'bin/mixai'), args)).stdout;
  workspace.write({ 'a.py': 'def total():\n    pass\n' });
  expect(await mixai('code', 'outline', 'a.py')).toContain('total');
  expect(await mixai('setup', '--dry-run')).toContain('.mixai/ROUTER.md');
  expect(existsSync(join(prefix, 'lib/node_modules/mixai/node_modules'))).toBe(false);
  return mixai;
}

/** The step with which the workflow of `setup --ci` installs mixai. */
function installStep(workspace, ...flags) {
  workspace.json(['setup', '--yes', '--ci', ...flags]);
  const { steps } = parse(workspace.read('.github/workflows/mixai.yml')).jobs.review;
  return steps.find(({ name }) => name?.startsWith('Install'));
}

test('a git URL installs on each npm, each time over the last', OPTIONS, async () => {
  const [source, workspace] = [copyOfCheckout(), newWorkspace()];
  const prefix = join(workspace.base, 'global');
  const command = commandIn('README.md', 'git+URL');
  expect(commandIn('docs/ci.md', 'git+https://').replace('--global', '-g')).toContain(command.replace('git+URL', ''));
  for (const version of Object.keys(NODES)) {
    await shell(version, workspace.base, command.replace('URL', `file://${source.root}`), {
      npm_config_prefix: prefix,
    });
    await expectWorkingInstall(workspace, prefix);
  }
});

test(
  'a clone runs the demo on the newest npm, and its tarball installs on each',
  OPTIONS,
  async ({ onTestFinished }) => {
    const source = copyOfCheckout();
    await shell('latest', source.root, commandIn('README.md', 'npm start'));
    const [pack, install] = commandIn('README.md', '.tgz').split(' && ');
    await shell('latest', source.root, pack);
    const tarball = source.path(readdirSync(source.root).find((name) => name.endsWith('.tgz')));
    const server = createServer((_, response) => response.end(readFileSync(tarball)));
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => server.close());
    const address = `http://127.0.0.1:${server.address().port}/mixai.tgz`;
    const direct = { npm_config_noproxy: '127.0.0.1' };

    const workspace = newWorkspace();
    const step = installStep(newWorkspace(), '--install', address);
    for (const version of Object.keys(NODES)) {
      const [local, remote] = ['local', 'remote'].map((name) => join(workspace.base, `${name}-${version}`));
      await shell(version, source.root, install, { npm_config_prefix: local });
      await expectWorkingInstall(workspace, local);
      await shell(version, workspace.root, step.run, { ...step.env, ...direct, npm_config_prefix: remote });
      expect(existsSync(join(remote, 'bin/mixai'))).toBe(true);
    }

    const dependent = newWorkspace();
    dependent.write({ 'package.json': JSON.stringify({ devDependencies: { mixai: address } }) });
    await shell('11', dependent.root, 'npm install --package-lock-only', direct);
    await shell('latest', dependent.root, installStep(dependent).run, direct);
    expect(dependent.exists('node_modules/.bin/mixai')).toBe(true);

    const prefix = join(workspace.base, 'local-latest');
    const mixai = await expectWorkingInstall(workspace, prefix);
    expect(JSON.parse(await mixai('demo', '--json')).passed).toBe(true);
    workspace.write({ 'a.ts': 'export function sum() {}\n' });
    expect(await mixai('code', 'outline', 'a.ts')).toContain('sum');
    const notices = readFileSync(join(prefix, 'lib/node_modules/mixai/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    expect(notices).toContain('minisearch');
    expect(notices).toMatch(/^onnxruntime-web .*\n\n.*\nCopyright \(c\) Microsoft.*\nLicensed under the MIT/m);
    expect(notices).toMatch(/^clipanion .*\n\nCopyright .*\n\nPermission is hereby granted/m);
  },
);
