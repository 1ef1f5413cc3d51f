import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { checkHeartbeat } from '../../src/upkeep/index.ts';
import { handedOver } from '../handoff/resuming.ts';
import { append, SHOP, scaffolded } from '../scaffold/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';

const inDays = (days) => ({ now: () => new Date(Date.now() + days * 86_400_000) });

test('log saves ordinary records, and timeline filters them', () => {
  const workspace = sandbox({ files: { ...SHOP, '.mixai/notes/2020-01-01-old.md': 'An old note\n' } });
  const { id } = workspace.json(
    ['log', 'Use cents', '--type', 'decision', '--file', 'cart.js', '--source', 'meeting'],
    { cwd: 'src' },
  );
  workspace.json(['log', '--type', 'risk', 'Totals', 'overflow']);
  const titles = (...flags) => workspace.json(['timeline', ...flags]).events.map(({ title }) => title);
  expect(titles()).toEqual(['Totals overflow', 'Use cents', 'An old note']);
  expect(titles('--since', '7d', '--limit', '5')).toEqual(['Totals overflow', 'Use cents']);
  expect(titles('--limit', '1')).toEqual(['Totals overflow']);
  expect(workspace.json(['timeline', '--type', 'decision']).events).toMatchObject([
    { id, files: ['src/cart.js'], by: 'meeting' },
  ]);
  for (const args of [
    ['log', ' '],
    ['log', 'x', '--type', 'rumour'],
    ['timeline', '--since', 'soon'],
  ])
    expect(workspace.mixai(args).status).toBe(2);
});

test('patterns are listed in order, so branches that add distant ones merge', () => {
  const workspace = scaffolded();
  const add = (name, ...flags) => workspace.mixai(['pattern', 'add', name, ...flags]);
  add('migrate', '--description', 'Schema | data');
  workspace.commit('One');
  workspace.git('switch', '--quiet', '--create', 'side');
  add('add-route');
  workspace.commit('Side');
  workspace.git('switch', '--quiet', 'main');
  add('release');
  workspace.commit('Main');
  workspace.git('merge', '--quiet', '--no-edit', 'side');
  expect(workspace.read('.mixai/patterns/INDEX.md').split('\n').slice(-4, -1)).toEqual([
    '| [add-route.md](add-route.md) | Add route |',
    '| [migrate.md](migrate.md) | Schema \\| data |',
    '| [release.md](release.md) | Release |',
  ]);
  expect(workspace.json(['check']).issues).toEqual([]);
  for (const name of ['Migrate', '../x', 'index']) expect(add(name).status).toBe(2);
});

test("an environment's memory has a heartbeat that reports what is stale or due", async () => {
  const workspace = scaffolded(['--mode', 'agent-memory'], { 'hosts.txt': 'db1\n' });
  expect(workspace.json(['setup']).changes).toEqual([]);
  workspace.json(['pattern', 'add', 'disk-full']);
  expect(workspace.read('.mixai/patterns/disk-full.md')).toContain('## Way back');
  expect(workspace.json(['check']).issues).toEqual([]);
  expect(workspace.mixai(['heartbeat'])).toEqual({ status: 0, stdout: 'HEARTBEAT_OK\n', stderr: '' });

  workspace.write({ '.mixai/context/undated.md': '# Undated\n' });
  expect((await checkHeartbeat(projectOf(workspace, inDays(7)))).ok).toBe(true);
  expect((await checkHeartbeat(projectOf(workspace, inDays(9)))).staleFiles).toEqual(
    expect.arrayContaining([
      { file: '.mixai/ROUTER.md', days: 9 },
      { file: '.mixai/context/undated.md', days: 9 },
    ]),
  );

  workspace.write({
    'memory/2020-01-01.md': 'x',
    'memory/.last-cleanup.json': '{"lastCleanup":"2020-01-01T00:00:00Z"}',
  });
  expect(workspace.mixai(['heartbeat'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/2020-01-01\.md\nA clean-up/),
  });
  workspace.write({ 'memory/2020-01-01.md': null });
  expect(workspace.mixai(['heartbeat', '--cleaned']).status).toBe(0);
  expect(sandbox().mixai(['heartbeat']).stderr).toContain('mixai setup');
});

test('watch --interval beats until it is told to stop', async () => {
  const workspace = sandbox({ files: { '.mixai/ROUTER.md': '# Router\n' } });
  const child = spawn(process.execPath, [CLI, 'watch', '--interval', '0.001'], {
    cwd: workspace.root,
    env: workspace.env,
  });
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
    if (output.length > 20 && !child.killed) child.kill('SIGTERM');
  });
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(output).toMatch(/^(?:HEARTBEAT_OK\n){2,}$/);
  expect(workspace.mixai(['watch', '--interval', 'often']).status).toBe(2);
});

test("doctor's commands mend what it names, and it survives broken settings", () => {
  const workspace = sandbox({ files: SHOP });
  const concern = (id) => workspace.json(['doctor']).concerns.find((one) => one.id === id);
  const mend = (id) => {
    const [, ...args] = concern(id).fix.split(' ');
    workspace.json(args[0] === 'setup' ? [...args, '--yes'] : args);
  };
  mend('scaffold');
  workspace.write({ 'GEMINI.md': 'Be brief.\n' });
  mend('anchor');
  append(workspace, '.mixai/AGENTS.md', '\nUse cents.\n');
  mend('anchor');
  expect(concern('anchor').status).toBe('ok');

  workspace.write({ '.mixai/config.json': '{,' });
  const run = workspace.mixai(['doctor']);
  expect(run).toMatchObject({ status: 1, stdout: expect.stringMatching(/^fail +settings +.*line 1[\s\S]*ok +drift/) });
  expect(workspace.read('.mixai/config.json')).toBe('{,');
});

test('doctor does not send to sync for an info, which sync leaves alone', () => {
  const { workspace } = handedOver();
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  workspace.commit('Rename');
  const drift = () => workspace.json(['doctor']).concerns.find(({ id }) => id === 'drift');
  expect(drift()).toMatchObject({ status: 'info', message: expect.stringMatching(/\(\d+ info/), fix: 'mixai check' });
  workspace.write({ 'AGENTS.md': 'Sessions are in `src/auth.js`.\n' });
  const { concerns } = JSON.parse(workspace.mixai(['doctor', '--json']).stdout);
  expect(concerns.find(({ id }) => id === 'drift')).toMatchObject({ status: 'fail', fix: 'mixai sync' });
});
