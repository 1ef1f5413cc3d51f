// Every agent in the table of drivers as a source and as a target, judged by what reaches the model.
import { expect, test, vi } from 'vitest';
import { findAgent } from '../../src/agents/index.ts';
import { DRIVERS, IN_EVERY_TEST } from './drivers.ts';
import { RELEASES } from './releases.mjs';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const KEY = ['sk-ant-api03', 'Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Jf5Gs0Pa'].join('-');
const OBJECTIVE = 'Add discount codes to the cart, so that SAVE10 takes ten percent off.';
const CONSTRAINT = 'Never touch src/legacy.js.';
const REQUEST = `${OBJECTIVE} ${CONSTRAINT} The notes are in @keys.txt if you need them.`;
/** The words that every prompt to take over has. */
const CARRY_ON = 'arry on from where it stopped';
const RING_TIMEOUT_MS = 360_000;

const NAMES = IN_EVERY_TEST;
const idOf = (name) => RELEASES[name].command;
// Two majors of one agent cannot share a PATH, so a further one gets a small ring of its own.
const ONE_OF_EACH = NAMES.filter((name) => NAMES.find((other) => idOf(other) === idOf(name)) === name);
const RINGS = [ONE_OF_EACH, ...NAMES.filter((name) => !ONE_OF_EACH.includes(name)).map((name) => [NAMES[0], name])];
const isNative = (name) => findAgent(idOf(name)).native;

const count = (text, part) => text.split(part).length - 1;
const textOf = (turns, role) => turns.flatMap((turn) => (turn.role === role ? turn.text : [])).join('\n');
const report = (name) => `The part of ${name} is written.`;

/** Scripts an agent's share of the work: a todo, a file, a failing test that prints a secret, and a report. */
function shareOf(workspace, name, when) {
  const { api, todo, write, shell } = DRIVERS[name];
  const steps = [
    ...(todo ? [{ tools: [todo(`Document the part of ${name}`)] }] : []),
    { tools: [write(workspace, `src/${name}.js`, 'exports.code = "SAVE10";\n')] },
    { tools: [shell(`node --test test/keys.test.js # by ${name}`)] },
    { text: report(name) },
  ];
  return [{ api, when, steps }];
}

async function begin(names) {
  const files = {
    'src/legacy.js': 'module.exports = {};\n',
    'keys.txt': `${KEY}\n`,
    'test/keys.test.js': "console.log(require('node:fs').readFileSync('keys.txt', 'utf8'));\nprocess.exit(1);\n",
  };
  const scene = await stage(names, { files, name: 'my shop (Größe)' });
  const { workspace, model, ask } = scene;
  model.rules = shareOf(workspace, names[0], OBJECTIVE);
  const run = await ask(names[0], REQUEST);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  return scene;
}

/** Switches to an agent, lets it do its share, and returns the first request that its model got. */
async function hop({ workspace, model }, from, to, flags) {
  const { headless, takeOver = headless, waitsAfterImport } = DRIVERS[to];
  const prompt = flags.includes('--native') && waitsAfterImport ? [waitsAfterImport.promptFlag, `C${CARRY_ON}.`] : [];
  expect(workspace.json(['sessions']).sessions[0].agent).toBe(idOf(from));
  model.rules = shareOf(workspace, to, CARRY_ON);
  model.requests.length = 0;
  const run = await workspace.mixaiAsync(['switch', idOf(to), ...flags, '--', ...takeOver, ...prompt]);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(run.stderr).not.toMatch(/gets the checkpoint|Skipped/);
  const { api, turns } = model.requests.find(({ isAside }) => !isAside);
  expect(api).toBe(DRIVERS[to].api);
  expect(JSON.stringify(turns)).not.toContain(KEY);
  return turns;
}

function expectHandoff(turns, earlier) {
  const handoff = textOf(turns, 'user');
  expect(count(handoff, '[mixai handoff ')).toBe(1);
  expect(count(handoff, '[end of mixai handoff]')).toBe(1);
  expect(handoff).toContain(`## Objective\n\n> ${OBJECTIVE}`);
  expect(count(handoff, `\n- ${CONSTRAINT}`)).toBe(1);
  expect(handoff).toContain(`[ ] Document the part of ${earlier.findLast((name) => DRIVERS[name].todo)}`);
  expect(handoff).toContain('**Failed** (exit 1): `node --test');
  for (const name of earlier) expect(handoff).toContain(`\`src/${name}.js\``);
}

test.each(RINGS.map((ring) => [ring]))(
  'by checkpoint, a round trip through %j keeps the objective and the constraint',
  async (ring) => {
    const scene = await begin(ring);
    for (const [index, from] of ring.entries()) {
      const turns = await hop(scene, from, ring[index + 1] ?? ring[0], ['--new']);
      expectHandoff(turns, ring.slice(0, index + 1));
    }
    expect(scene.workspace.json(['export'])).toMatchObject({ objective: REQUEST, userTurns: [] });
  },
  RING_TIMEOUT_MS,
);

test.each(RINGS.map((ring) => [ring.filter(isNative)]))(
  'natively, a round trip through %j gives each model the whole conversation once',
  async (ring) => {
    const scene = await begin(ring);
    for (const [index, from] of ring.entries()) {
      const earlier = ring.slice(0, index + 1);
      const turns = await hop(scene, from, ring[index + 1] ?? ring[0], ['--native']);
      expectHandoff(turns, earlier);
      const position = (part) => turns.findIndex(({ role, text }) => role === 'user' && text.includes(part));
      expect(position('[mixai handoff ')).toBeLessThan(position(`[earlier] ${REQUEST}`));
      expect(count(textOf(turns, 'user'), OBJECTIVE) - count(turns[position('[mixai handoff ')].text, OBJECTIVE)).toBe(
        1,
      );
      const replies = textOf(turns, 'assistant');
      expect(count(replies, 'I have read the handoff.')).toBe(1);
      for (const name of earlier) {
        expect(count(replies, report(name)), name).toBe(1);
        expect(count(replies, `Edited \`src/${name}.js\``), name).toBe(1);
        expect(count(replies, `# by ${name}\`, which failed with exit code 1`), name).toBe(1);
      }
    }
    expect(scene.workspace.json(['export'])).toMatchObject({ objective: REQUEST });
    expect(scene.workspace.json(['sessions']).sessions).toHaveLength(ring.length + 1);
  },
  RING_TIMEOUT_MS,
);

test('under a path of over 200 characters, Claude Code has the conversation as the one to continue', async () => {
  const { workspace, model, ask } = await stage(['codex', 'claude'], { name: 'long-name-'.repeat(20) });
  await ask('codex', OBJECTIVE);
  workspace.json(['switch', 'claude', '--native', '--no-launch']);
  await ask('claude', 'Go on.', ['--continue']);
  expect(model.takeUserText()).toContain(`[earlier] ${OBJECTIVE}`);
});

/** One turn in another agent, then `mixai switch --native` in a terminal. */
async function switchInTerminal(to) {
  const from = NAMES.find((name) => idOf(name) !== idOf(to));
  const scene = await stage([from, to], { files: { 'src/legacy.js': '' } });
  scene.model.rules = [
    { when: OBJECTIVE, steps: [{ text: report(from) }] },
    { when: CARRY_ON, steps: [{ text: 'Taking it from here.' }] },
  ];
  await scene.ask(from, `${OBJECTIVE} ${CONSTRAINT}`);
  scene.model.requests.length = 0;
  const command = ['mixai', 'switch', idOf(to), '--native', '--', ...(DRIVERS[to].terminal ?? [])];
  return { ...scene, from, terminal: openTerminal(scene.workspace, command, { columns: 120, rows: 100 }) };
}

test.each(NAMES.filter(isNative))(
  'in a terminal, %s opens the conversation as its own and goes on in it',
  async (to) => {
    const { workspace, model, terminal, from } = await switchInTerminal(to);
    const { waitsAfterImport } = DRIVERS[to];
    if (waitsAfterImport) {
      await terminal.waitFor(report(from));
      await terminal.waitFor(waitsAfterImport.ready);
      terminal.press(`C${CARRY_ON}`);
      await terminal.waitFor(`C${CARRY_ON}`);
      // Keys that come in one burst are taken for a paste.
      await vi.waitFor(() => terminal.press('Enter') || expect(model.requests).not.toEqual([]), {
        interval: 500,
        timeout: 30_000,
      });
    }
    expect(count(await terminal.waitFor('Taking it from here.'), `[earlier] ${OBJECTIVE}`)).toBe(1);
    expect(model.requests.some(({ turns }) => textOf(turns, 'assistant').includes(report(from)))).toBe(true);
    expect(workspace.json(['sessions', '--agent', idOf(to)]).sessions).toHaveLength(1);
  },
);

// switch.test.ts has Claude Code and Codex, and relay.test.ts starts each of the others in a terminal.
test('in a terminal, work goes back into the conversation that it left in OpenCode 2', async () => {
  const scene = await begin(['opencode', 'codex']);
  const { workspace, model } = scene;
  await hop(scene, 'opencode', 'codex', []);
  model.rules = [{ when: CARRY_ON, steps: [{ text: 'Taking it from here.' }] }];
  const command = ['mixai', 'switch', 'opencode', '--', ...DRIVERS.opencode.terminal];
  await openTerminal(workspace, command, { columns: 120, rows: 100 }).waitFor('Taking it from here.');
  const { turns } = model.requests.findLast(({ isAside }) => !isAside);
  expect(textOf(turns, 'assistant')).toContain(report('opencode'));
  expect(textOf(turns, 'user')).toContain('`src/codex.js`');
  expect(workspace.json(['sessions', '--agent', 'opencode']).sessions).toHaveLength(1);
});
