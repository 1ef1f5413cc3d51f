import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { COMMANDS } from '../../src/cli/registry.ts';
import { sandbox } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';

test('--version, and help that lists every command', () => {
  const workspace = sandbox();
  expect(workspace.mixai(['--version']).stdout).toBe(`${packageJson.version}\n`);
  const { status, stdout } = workspace.mixai(['--help']);
  expect(status).toBe(0);
  for (const name of Object.keys(COMMANDS)) expect(stdout).toContain(`  ${name} `);
  expect(workspace.mixai(['switch', '--help']).stdout).toContain('--no-launch');
});

test.each([
  [['swicth'], 'Did you mean "mixai switch"?'],
  [['search', 'x'], 'Did you mean "mixai memory search"?'],
  [['memory', 'serach'], 'Did you mean "mixai memory search"?'],
  [['export', '--form', 'claude'], 'mixai export --help'],
  [['switch', 'clod'], 'Use one of: claude, codex'],
  [['switch', 'codex', '--surface', 'web'], 'interactive, desktop'],
  [['brief', '--max-chars', 'lots'], 'whole number'],
  [['brief', '--cwd', 'nowhere'], 'is not a folder'],
])('%j exits 2 with a cause and a next step on stderr', (args, message) => {
  const { status, stdout, stderr } = sandbox().mixai(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr.trim().split('\n')).toHaveLength(2);
});

test('--cwd and --json work on either side of the command', () => {
  const workspace = sandbox();
  const before = workspace.mixai(['--cwd', workspace.root, '--json', 'brief'], { cwd: workspace.home });
  const after = workspace.mixai(['brief', '--json', `--cwd=${workspace.root}`], { cwd: workspace.home });
  expect(JSON.parse(before.stdout).text).toContain('Branch `main`');
  expect(after.stdout).toBe(before.stdout);
});

test('a closed pipe is no error', () => {
  const { stdout, stderr } = sandbox().run('/bin/sh', [
    '-c',
    'exec 3>&1; { node "$0" --help; echo "exit $?" >&3; } | :',
    CLI,
  ]);
  expect([stdout, stderr]).toEqual(['exit 0\n', '']);
});

test('the demo hands over, shares, finds the decision and catches the rename, and leaves nothing behind', () => {
  const workspace = sandbox({ git: false });
  const { status, stdout } = workspace.mixai(['demo']);
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(
    /hit its usage limit[\s\S]*## Standing instructions[\s\S]*mixai share[\s\S]*Masked in[\s\S]*Accepted[\s\S]*memory search[\s\S]*plain object[\s\S]*mixai check[\s\S]*src\/promotions\.js/,
  );
  for (const folder of [workspace.root, workspace.home, workspace.env.TMPDIR]) expect(readdirSync(folder)).toEqual([]);
});
