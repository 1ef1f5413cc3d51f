import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findRepository, headCommit } from '../../src/git/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { systemProgram } from '../support/workspace.mjs';

const FILES = { 'app/.mixai/ROUTER.md': '# Router\n', 'app/src/cart.js': 'export function applyDiscount() {}\n' };

test.each(['submodule.recurse=true', 'color.grep=always', 'grep.fullName=true'])(
  "the user's %s changes no anchor",
  (setting) => {
    const workspace = sandbox({ files: FILES });
    workspace.git('config', ...setting.split('='));
    const { path } = workspace.json(['memory', 'add', 'Call `applyDiscount` once'], { cwd: 'app' });
    expect(workspace.read(`app/${path}`)).toContain('src/cart.js#applyDiscount@');
  },
);

test('the checked-out commit is read without git, be its branch loose or packed', () => {
  const workspace = sandbox();
  const { root, env } = workspace;
  const head = (PATH = '') => headCommit({ root, host: { env: { ...env, PATH } }, repository: findRepository(root) });
  expect(head()).toBeUndefined();
  const first = workspace.commit('First');
  for (const branch of ['a/main', 'main-2']) workspace.git('branch', branch);
  const second = workspace.commit('Second');
  workspace.git('pack-refs', '--all');
  expect(head()).toBe(second);
  expect(workspace.commit('Third')).toBe(head());
  workspace.git('switch', '--quiet', 'main-2');
  expect(head()).toBe(first);
  workspace.git('symbolic-ref', 'refs/heads/main-2', 'refs/heads/main');
  expect(head(env.PATH)).toBe(workspace.git('rev-parse', 'main'));
  workspace.git('switch', '--quiet', '--orphan', 'mai');
  expect(head(env.PATH)).toBeUndefined();
});

test('a git that is too old is named as the cause, and a handoff is still written', () => {
  const workspace = sandbox({ files: { 'a.js': 'one\n' } });
  workspace.write({ 'a.js': 'two\n' });
  rmSync(join(workspace.bin, 'git'));
  // As git 2.25 answers this flag.
  workspace.addProgram(
    'git',
    `const args = process.argv.slice(2);
    if (args.includes('--version')) console.log('git version 2.25.0');
    else if (args.includes('--no-relative')) process.exit(129);
    else process.exit(require('node:child_process').spawnSync(${JSON.stringify(systemProgram('git'))}, args, { stdio: 'inherit' }).status);`,
  );
  const cause = expect.stringContaining('mixai needs git 2.30 or later, and this is 2.25.0.');
  expect(workspace.mixai(['export', '--note', 'Finish a.js'])).toMatchObject({ status: 0, stderr: cause });
  expect(workspace.mixai(['doctor'])).toMatchObject({ status: 1, stdout: cause });
});
