import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';

test('Claude Code is told a rule when it reads a file, and again when it writes a forbidden call', async () => {
  const { workspace, model, ask } = await stage(['claude'], { files: { 'src/icon.js': 'export const size = 32;\n' } });
  workspace.json(['integrate', '--agent', 'claude', '--yes']);
  workspace.json([
    'memory',
    'add',
    'Fetch user URLs only through safeFetch',
    '--applies',
    'src/**',
    '--forbid',
    'fetch(',
  ]);
  workspace.commit('Add a rule');
  const code = 'export const size = 32;\nexport const icon = (url) => fetch(url);\n';
  const steps = [
    { tools: [{ name: 'Read', input: { file_path: workspace.path('src/icon.js') } }] },
    { tools: [DRIVERS.claude.write(workspace, 'src/icon.js', code)] },
    { text: 'Done.' },
  ];
  model.rules = [{ api: 'anthropic', when: 'Load the icon', steps }];
  const run = await ask('claude', 'Load the icon');
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(workspace.read('src/icon.js')).toBe(code);

  const requests = model.requests
    .filter(({ body }) => body.tools?.length)
    .map(({ body }) => JSON.stringify(body.messages));
  const isToldBefore = /have just opened.{0,100}only through safeFetch/;
  const isToldOfBreach = /breaks a rule.{0,300}src\/icon\.js:2.{0,100}only through safeFetch/;
  expect(requests.map((sent) => [isToldBefore.test(sent), isToldOfBreach.test(sent)])).toEqual([
    [false, false],
    [true, false],
    [true, true],
  ]);
});
