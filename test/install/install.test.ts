import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const TIMEOUT_MS = 600_000;

/** npm needs this machine's registry settings, but not those of the `npm run` that started the tests. */
function npm(cwd, ...args) {
  const inherited = /^npm_(?:package|lifecycle|command|config_(?:local_|global_)?prefix)/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  return execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** Runs what needs the bundle's other files: templates, WebAssembly grammars and lazy chunks. */
function expectWorkingInstall(workspace, prefix) {
  const mixai = (...args) => workspace.run(join(prefix, 'bin/mixai'), args);
  expect(JSON.parse(mixai('demo', '--json').stdout).passed).toBe(true);
  workspace.write({ 'a.py': 'def total():\n    pass\n', 'a.ts': 'export function sum() {}\n' });
  expect(mixai('code', 'outline', 'a.py').stdout).toContain('total');
  expect(mixai('code', 'outline', 'a.ts').stdout).toContain('sum');
  const notices = readFileSync(join(prefix, 'lib/node_modules/mixai/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toContain('minisearch');
  expect(notices).toMatch(/^onnxruntime-web .*\n\n.*\nCopyright \(c\) Microsoft.*\nLicensed under the MIT/m);
  expect(notices).toMatch(/^clipanion .*\n\nCopyright .*\n\nPermission is hereby granted/m);
}

test('the tarball installs and runs outside the checkout', { timeout: TIMEOUT_MS }, () => {
  const workspace = sandbox();
  const prefix = join(workspace.base, 'global');
  const tarball = npm(CHECKOUT, 'pack', '--silent', '--pack-destination', workspace.base).trim().split('\n').at(-1);
  npm(workspace.base, 'install', '--global', '--prefix', prefix, `./${tarball}`);
  expectWorkingInstall(workspace, prefix);
  expect(existsSync(join(prefix, 'lib/node_modules/mixai/node_modules'))).toBe(false);
});

test('npm install -g git+file:// installs, and installs again', { timeout: TIMEOUT_MS }, () => {
  const source = sandbox();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  });
  for (const file of files.split('\0'))
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), source.path(file));
  source.commit('The working tree');
  const workspace = sandbox();
  const prefix = join(workspace.base, 'global');
  for (let round = 0; round < 2; round++) {
    npm(workspace.base, 'install', '--global', '--prefix', prefix, `git+file://${source.root}`);
    expectWorkingInstall(workspace, prefix);
  }
});
