import { expect, test } from 'vitest';
import { API_KEY } from '../support/secrets.ts';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const OBJECTIVE =
  'Add discount codes to the cart, so that SAVE10 takes ten percent off the total before shipping is added.';
const CONSTRAINT = 'Never touch src/legacy.js.';
const FILES = {
  'src/legacy.js': 'module.exports = {};\n',
  'test/discount.test.js': `const { applyDiscount } = require('../src/discount.js');
require('node:test')('SAVE10 takes ten percent off', () => require('node:assert').equal(applyDiscount(1000), 900));
`,
};

/** Has an agent work until the mock's usage limit stops it. */
async function workUntilLimit({ workspace, model, ask }, name) {
  const { write, shell, todo, api } = DRIVERS[name];
  const steps = [
    { tools: [todo('Document the codes')] },
    {
      text: 'Decision: codes live in a plain object, because there are only a handful.',
      tools: [write(workspace, 'src/discount.js', `// ${API_KEY}\nexports.applyDiscount = (cents) => cents;\n`)],
    },
    { tools: [shell('node --test --test-reporter=tap test/discount.test.js')] },
    { tools: [shell('cat .env')] },
    { error: 'usage_limit' },
  ];
  workspace.write({ '.env': `ANTHROPIC_API_KEY=${API_KEY}\n` });
  model.rules = [{ api, when: 'Add discount codes', steps }];
  const run = await ask(name, `${OBJECTIVE} ${CONSTRAINT} My key is ${API_KEY} if you need it.`);
  expect(run.status, run.stdout + run.stderr).toBe(1);
  expect(workspace.exists('src/discount.js')).toBe(true);
  model.rules = [];
  model.takeUserText();
}

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('work that %s left at its limit reaches the model of %s, and comes back', async (from, to) => {
  const scene = await stage([from, to], { files: FILES, name: 'my shop (Größe)' });
  const { workspace, model } = scene;
  await workUntilLimit(scene, from);

  const { agents } = workspace.json(['status']);
  expect(agents.find(({ id }) => id === from)).toMatchObject({
    installed: true,
    ready: false,
    limitedUntil: expect.any(String),
  });
  expect(agents.find(({ id }) => id === to)).toMatchObject({ installed: true, ready: true });
  const planned = workspace.json(['switch', to, '--no-launch']);
  expect(planned).toMatchObject({
    endedBy: 'usage_limit',
    resetsAt: expect.any(String),
    filesTouched: ['src/discount.js'],
  });
  expect(JSON.stringify(planned)).not.toContain(API_KEY);

  const switched = await workspace.mixaiAsync(['switch', to, '--', ...DRIVERS[to].headless]);
  expect(switched.status, switched.stderr).toBe(0);
  expect(JSON.stringify(model.requests)).not.toContain(API_KEY);
  const received = model.takeUserText();
  for (const expected of [
    OBJECTIVE,
    `- ${CONSTRAINT}`,
    '`src/discount.js`',
    'SAVE10 takes ten percent off',
    '[ ] Document the codes',
    'plain object',
  ]) {
    expect(received).toContain(expected);
  }
  expect(received).toMatch(/\*\*Failed\*\* \(exit 1\): `node --test/);
  expect(workspace.stored().filter((file) => workspace.read(file).includes(API_KEY))).toEqual([]);

  const back = await workspace.mixaiAsync(['switch', from, '--', ...DRIVERS[from].headless]);
  expect(back.status, back.stderr).toBe(0);
  expect(back.stderr).toContain(`back in its conversation ${planned.session}`);
  const prompt = model.requests.at(-1).turns.findLast(({ text }) => text.includes('[mixai handoff')).text;
  for (const expected of [OBJECTIVE, `- ${CONSTRAINT}`, '[ ] Document the codes', 'SAVE10 takes ten percent off'])
    expect(prompt).toContain(expected);
  expect(prompt.match(/\[mixai handoff/g)).toHaveLength(1);
  expect(workspace.json(['sessions', '--agent', from]).sessions).toHaveLength(1);
});

test.each([
  ['claude', 'codex', ['--no-daemon']],
  ['codex', 'claude', []],
])('in a terminal, the picker passes over the limited %s, and %s takes the screen', async (from, to, flags) => {
  const scene = await stage([from, to], { files: FILES });
  await workUntilLimit(scene, from);
  scene.model.rules = [{ when: '[mixai handoff', steps: [{ text: 'Taking it from here.' }] }];

  const terminal = openTerminal(scene.workspace, ['mixai', 'switch', '--', ...flags]);
  expect(await terminal.waitFor('Which agent')).toContain('limited until');
  terminal.press('Enter');
  await terminal.waitFor('Taking it from here.');
  expect(scene.model.requests.map(({ api }) => api)).toContain(DRIVERS[to].api);
  expect(scene.model.takeUserText()).toContain(OBJECTIVE);
});

test.each(['claude', 'codex', 'pi'])(
  'a fork of a %s conversation has its history, and leaves it as it was',
  async (name) => {
    const { workspace, model, ask } = await stage([name], { files: FILES });
    await ask(name, `${OBJECTIVE} ${CONSTRAINT}`);
    const before = workspace.json(['export']);
    model.takeUserText();

    const forked = await workspace.mixaiAsync(['fork', name, '--from', name, '--', ...DRIVERS[name].headless]);
    expect(forked.status, forked.stderr).toBe(0);
    expect(workspace.json(['export', '--session', before.session])).toMatchObject({ id: before.id, created: false });
    const fork = workspace.json(['export']);
    expect(fork.session).not.toBe(before.session);
    expect(fork).toMatchObject({ objective: before.objective, userTurns: before.userTurns });
  },
);
