// Qwen Code is slow to start, so each of these covers much.
import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const TASK = 'Add discount codes to the cart. Never touch src/legacy.js.';
const FINDING = 'It turns out that the cart keeps its totals in cents.';
const { write, shell } = DRIVERS.qwen;

test('Qwen Code runs a task up to its limit, which is searched, handed on and gone back to', async () => {
  const config = JSON.stringify({ routing: { order: ['qwen'] } });
  const files = { '.mixai/config.json': config, 'AGENTS.md': 'Indent with tabs.\n' };
  const { workspace, model } = await stage(['qwen', 'pi'], { files, name: 'my shop (Größe)' });
  expect(workspace.mixai(['run', '--provider', 'qwen', TASK]).stderr).toContain('read-only');
  const steps = [
    { text: FINDING, tools: [write(workspace, 'src/discount.js', 'exports.off = 0.1;\n')] },
    { tools: [shell('node --test test/missing.test.js')] },
    { error: 'usage_limit' },
  ];
  model.rules = [
    { when: TASK, steps },
    { when: '[mixai handoff', steps: [{ text: 'Discount codes are in.' }] },
  ];
  const { stdout, stderr } = await workspace.mixaiAsync(['run', '--json', '--write', '--timeout', '90', TASK]);
  const { attempts, usage } = JSON.parse(stdout);
  expect(attempts, stderr).toMatchObject([
    { agent: 'qwen', outcome: 'usage_limit' },
    { agent: 'pi', outcome: 'completed' },
  ]);
  expect(usage).toMatchObject({ inputTokens: 2100, outputTokens: 150, cacheReadTokens: 900 });
  expect(JSON.stringify(model.requests[0].body)).toContain('Indent with tabs.');
  const handoff = model.requests.at(-1).turns.at(-1).text;
  for (const expected of [TASK, FINDING, '`src/discount.js`', '**Failed** (exit 1): `node --test'])
    expect(handoff).toContain(expected);
  const { session } = attempts[0];
  expect(JSON.stringify(workspace.json(['memory', 'search', 'totals in cents']).hits)).toContain(session);

  model.rules = [{ when: '[mixai handoff', steps: [{ text: 'Taking it from here.' }] }];
  const back = ['mixai', 'switch', 'qwen', '--to-session', session];
  await openTerminal(workspace, back, { columns: 120, rows: 100 }).waitFor('Taking it from here.');
  const { turns } = model.requests.findLast(({ step }) => step.text === 'Taking it from here.');
  expect(turns).toContainEqual({ role: 'assistant', text: FINDING });
  expect(workspace.json(['sessions', '--agent', 'qwen']).sessions).toHaveLength(1);
}, 240_000);

test('work is relayed to and from Qwen Code', async () => {
  const { workspace, model } = await stage(['pi', 'qwen', 'claude'], { files: { 'keys.txt': 'Hidden notes\n' } });
  workspace.json(['config', 'set', 'relay.countdownSeconds', '0']);
  model.rules = [
    { when: TASK, steps: [{ error: 'quota' }] },
    {
      when: 'unfinished work from Pi',
      steps: [{ text: FINDING, tools: [{ name: 'look_around', input: {} }] }, { error: 'quota_exhausted' }],
    },
    { when: 'unfinished work from Qwen Code', steps: [{ text: 'Taking it from here.' }] },
  ];
  const relay = ['mixai', 'relay', 'pi', 'qwen', 'claude', '--prompt', `${TASK} The notes are in @keys.txt now.`];
  await openTerminal(workspace, relay).waitFor('Taking it from here.', 180_000);
  expect(JSON.stringify(model.requests.filter(({ api }) => api === 'chat'))).not.toContain('Hidden notes');
  const { turns } = model.requests.findLast(({ step }) => step.text === 'Taking it from here.');
  for (const expected of [TASK, FINDING, 'Qwen Code hit its usage limit'])
    expect(JSON.stringify(turns)).toContain(expected);
}, 240_000);
