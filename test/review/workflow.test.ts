import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { sandbox } from '../support/sandbox.ts';
import { CLI, systemProgram } from '../support/workspace.mjs';
import { shop } from './support.ts';

const WORKFLOW = '.github/workflows/mixai.yml';
const SPEC = 'git+https://example.com/mixai.git#0123abc';
const DEPENDS = { 'package.json': JSON.stringify({ devDependencies: { mixai: SPEC } }) };

const setUp = (workspace, ...flags) => workspace.mixai(['setup', '--yes', '--ci', ...flags]);
const stepsOf = (workspace) => parse(workspace.read(WORKFLOW)).jobs.review.steps;

test('the workflow reads only, has the whole history and no expression, and can be undone', () => {
  const workspace = shop();
  expect(setUp(workspace, '--install', SPEC).status).toBe(0);
  const { on, permissions } = parse(workspace.read(WORKFLOW));
  expect({ on, permissions }).toEqual({ on: 'pull_request', permissions: { contents: 'read' } });
  const [checkout, , install] = stepsOf(workspace);
  expect(checkout.with).toEqual({ 'fetch-depth': 0, 'persist-credentials': false });
  expect(install.env).toEqual({ MIXAI_PACKAGE: SPEC });
  expect(workspace.read(WORKFLOW)).not.toMatch(/\{\{|npx/);
  expect(workspace.json(['setup', '--ci', '--install', SPEC]).changes).toEqual([]);
  workspace.json(['setup', '--undo']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('its commands write the summary, annotate the drift and fail on it', () => {
  const workspace = shop({ ...DEPENDS, 'package-lock.json': '{}', '.gitignore': 'node_modules\n' });
  setUp(workspace);
  workspace.git('update-ref', 'refs/remotes/origin/$(x)', workspace.commit('Set up'));
  workspace.git('mv', 'src/money.js', 'src/format.js');
  workspace.commit('Rename');
  mkdirSync(workspace.path('node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, workspace.path('node_modules/.bin/mixai'));
  const summary = join(workspace.base, 'summary.md');
  const runStep = ({ run }, base) =>
    workspace.run(systemProgram('sh'), ['-ec', run], { env: { GITHUB_BASE_REF: base, GITHUB_STEP_SUMMARY: summary } });
  const [report, check] = stepsOf(workspace).slice(-2);
  expect(runStep(report, '$(x)')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(workspace.read(summary)).toContain('Fix: `src/format.js`');
  expect(runStep(check, '$(x)')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('::error file=AGENTS.md'),
  });
  expect(runStep(report, 'unknown').status).not.toBe(0);
});

test.each([
  ['package-lock.json', 'npm ci --allow-git=all', 'node_modules/.bin/mixai check'],
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile', 'node_modules/.bin/mixai check'],
  ['yarn.lock', 'yarn install --frozen-lockfile', 'yarn run --silent mixai check'],
  ['bun.lock', 'bun install --frozen-lockfile', 'node_modules/.bin/mixai check'],
])('with %s, it runs the pinned dependency', (lockFile, install, check) => {
  const workspace = shop({ ...DEPENDS, [lockFile]: '' });
  setUp(workspace);
  const commands = stepsOf(workspace).flatMap(({ run }) => run ?? []);
  expect(commands[0]).toContain(install);
  expect(commands[2]).toContain(check);
});

test('it warns of a dependency without a lock file, and of the bare name', () => {
  expect(setUp(shop(DEPENDS), '--dry-run').stderr).toContain('no lock file');
  expect(setUp(shop(), '--dry-run', '--install', 'mixai@latest').stderr).toContain('not published on npm');
});

test('a workflow that is there keeps its edits, and --install changes only its package', () => {
  const workspace = shop({ 'vendor/my mixai.tgz': '' });
  setUp(workspace, '--install', SPEC);
  const edited = workspace.read(WORKFLOW).replace('ubuntu-latest', 'self-hosted').replaceAll('\n', '\r\n');
  workspace.write({ [WORKFLOW]: edited });
  expect(setUp(workspace).status).toBe(0);
  expect(workspace.read(WORKFLOW)).toBe(edited);
  setUp(workspace, '--install', 'vendor/my mixai.tgz');
  expect(workspace.read(WORKFLOW)).toBe(edited.replace(SPEC, './vendor/my mixai.tgz'));
  workspace.write({ [WORKFLOW]: 'name: mine\n' });
  expect(setUp(workspace, '--install', SPEC)).toMatchObject({ status: 2, stderr: expect.stringContaining('Edit it') });
});

test('with no mixai to run, or a spec that is unfit, it says so and writes nothing', () => {
  const workspace = shop({ 'web/a.js': '' });
  const refusals = [
    [['--ci'], 'no mixai to run'],
    [['--install', SPEC], 'Add --ci'],
    [['--ci', '--install', ['$', '{{ secrets.KEY }}'].join('')], 'cannot be'],
    [['--ci', '--install', 'a\nb: c'], 'cannot be'],
    [['--ci', '--install=--force'], 'cannot be'],
    [['--ci', '--install', 'git+https://me:hunter2hunter2@example.com/mixai.git'], 'credential'],
    [['--ci', '--install', SPEC, '--here', '--cwd', 'web'], '--cwd web'],
  ];
  for (const [flags, message] of refusals)
    expect(workspace.mixai(['setup', '--yes', ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
  expect(setUp(sandbox({ git: false }), '--install', SPEC).stderr).toContain('needs a git repository');
});

test("the first release's workflow gains what npm 12 needs, and is still known as mixai's", () => {
  const workspace = shop();
  setUp(workspace, '--install', SPEC);
  const current = workspace.read(WORKFLOW).replaceAll(/@v\d+/g, '@v6');
  const released = current.replace(' --allow-git=all --allow-remote=all', '');
  expect(released).not.toBe(current);
  workspace.write({ [WORKFLOW]: released });
  expect(workspace.json(['uninstall', '--dry-run']).changes).toContainEqual({ path: WORKFLOW, action: 'delete' });
  setUp(workspace);
  expect(workspace.read(WORKFLOW)).toBe(current);
});
