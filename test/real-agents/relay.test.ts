import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findAgent } from '../../src/agents/index.ts';
import { withClock } from '../support/relay.mjs';
import { DRIVERS } from './drivers.ts';
import { RESET_SECONDS, resetAt } from './mock/wire.ts';
import { RELEASES } from './releases.mjs';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const REQUEST = 'Add discount codes to the cart, so that SAVE10 takes ten percent off the total.';
const RULE = 'Never touch src/legacy.js.';
const FINDING = 'It turns out that the cart keeps its totals in cents, so a discount has to round down.';
const NOTE = 'The helper is written, and the next thing is to call it from the checkout.';
const CODEX_FINDING = 'The root cause of the wrong total is that shipping is added before the discount.';
/** It needs no permission, and the agent asks the model again. */
const NO_SUCH_TOOL = { name: 'look_around', input: {} };
const PATIENCE = { timeout: 150_000, interval: 100 };

/** An agent takes an Enter that comes too soon for part of a paste, so it is pressed until it works. */
async function send(terminal, text, hasWorked) {
  terminal.press(text);
  await terminal.waitFor(text);
  await vi.waitUntil(() => hasWorked() || void terminal.press('Enter'), { ...PATIENCE, interval: 1000 });
}

async function stageRelay(agents) {
  const scene = await stage(agents, { files: { 'src/legacy.js': '' } });
  scene.workspace.json(['config', 'set', 'relay.countdownSeconds', '0']);
  scene.workspace.commit('Ignore the settings');
  /** The first request of a conversation that includes `words`. */
  const requestWith = (terminal, words, api) =>
    vi
      .waitUntil(
        () =>
          scene.model.requests.find(
            (request) =>
              request.api === (api ?? request.api) &&
              !request.isAside &&
              request.turns.some(({ text }) => text.includes(words)),
          ),
        PATIENCE,
      )
      .catch(() => expect.fail(`No request had "${words}":\n${terminal.screen()}`));
  return { ...scene, requestWith };
}

test('work goes from Claude Code to Codex, waits, and returns to its conversation', { timeout: 240_000 }, async () => {
  const { workspace, model, requestWith } = await stageRelay(['claude', 'codex']);
  const statusLine = { type: 'command', command: `grep -o '"version":"[0-9]' | sed 's/.*/my own status line/'` };
  workspace.write({ [join(workspace.home, '.claude/settings.json')]: JSON.stringify({ statusLine }) });
  const { claude, codex } = DRIVERS;
  const claudeAt93 = {
    'anthropic-ratelimit-unified-status': 'allowed_warning',
    'anthropic-ratelimit-unified-5h-utilization': '0.93',
    'anthropic-ratelimit-unified-5h-reset': resetAt(),
  };
  const untilAsked = claude.shell('until ls "$MIXAI_RELAY" | grep -q note-request; do sleep 0.1; done');
  const steps = [
    { text: FINDING, tools: [claude.write(workspace, 'src/discount.js', 'exports.off = 0.1;\n')], headers: claudeAt93 },
    { tools: [untilAsked], headers: claudeAt93 },
    { text: `Handoff note: ${NOTE}`, tools: [claude.shell('true')], headers: claudeAt93 },
    { error: 'usage_limit' },
  ];
  const codexSteps = [
    { text: CODEX_FINDING, tools: [codex.write(workspace, 'src/checkout.js', 'exports.total = 1;\n')] },
    { error: 'usage_limit' },
  ];
  model.rules = [
    { api: claude.api, when: REQUEST, steps },
    { api: codex.api, when: '[mixai handoff', steps: codexSteps },
    { api: claude.api, when: '[mixai handoff', steps: [{ text: 'I have it again.' }] },
  ];
  const clock = withClock(workspace);
  const allowed = ['--permission-mode', 'acceptEdits', '--allowedTools=Bash'];
  const relay = [...clock.mixai, 'relay', 'claude', 'codex', '--prompt', `${REQUEST} ${RULE}`, '--', ...allowed];
  const terminal = openTerminal(workspace, [
    '/bin/sh',
    '-c',
    '"$@"; echo "[ended $?]"; while read -r w; do echo "got $w"; done',
    'sh',
    ...relay,
  ]);

  await requestWith(terminal, 'You are near your usage limit');
  const { turns } = await requestWith(terminal, 'unfinished work from Claude Code');
  const handoff = turns.find(({ text }) => text.includes('[mixai handoff')).text;
  for (const expected of [REQUEST, `- ${RULE}`, FINDING, '`src/discount.js`']) expect(handoff).toContain(expected);
  expect(handoff.split('## Objective')[0]).toContain(NOTE);

  const waiting = await terminal.waitFor('Waiting for Claude Code, limited until');
  expect(waiting).toMatch(/mixai: Codex hit its usage limit\. It resets at .*\d\d:\d\d\.\nWaiting/);
  expect(terminal.tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')).toBe('0 1 0\n');
  model.requests.length = 0;
  clock.sleep(RESET_SECONDS * 1000 + 5000);

  const back = await requestWith(terminal, 'is now yours again');
  const news = back.turns.find(({ text }) => text.includes('[mixai handoff')).text;
  expect(back.turns.some(({ role, text }) => role === 'assistant' && text.includes(FINDING))).toBe(true);
  for (const expected of [CODEX_FINDING, '`src/checkout.js`']) expect(news).toContain(expected);
  for (const known of [REQUEST, RULE, FINDING, NOTE]) expect(news).not.toContain(known);
  await terminal.waitFor('I have it again.');
  await terminal.waitFor('my own status line');
  expect(workspace.json(['sessions', '--agent', 'claude']).sessions).toHaveLength(1);
  expect(workspace.git('status', '--porcelain')).toBe('?? src/checkout.js\n?? src/discount.js');

  await send(terminal, '/exit', () => terminal.screen().includes('[ended 0]'));
  terminal.press('typed', 'Enter');
  expect(await terminal.waitFor('got typed')).toContain('typed\ngot typed');
});

test('Codex is asked for its note after its turn, and is followed through /clear', { timeout: 240_000 }, async () => {
  const { workspace, model, requestWith } = await stageRelay(['codex', 'claude']);
  const headers = {
    'x-codex-primary-used-percent': '91',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': resetAt(),
  };
  model.rules = [
    { when: 'Look around', steps: [{ text: 'I have looked.', headers }] },
    { when: 'You are near your usage limit', steps: [{ text: `Handoff note: ${NOTE}`, headers }] },
    { api: DRIVERS.codex.api, when: 'Rename the cart', steps: [{ error: 'usage_limit' }] },
  ];
  const terminal = openTerminal(workspace, ['mixai', 'relay', 'codex', 'claude', '--prompt', 'Look around the shop.']);
  await terminal.waitFor('Handoff note: The helper');
  expect(workspace.json(['export'])).toMatchObject({ objective: 'Look around the shop.' });
  expect(workspace.read('.mixai/HANDOFF.md').split('## Objective')[0]).toContain(NOTE);
  expect(workspace.mixai(['status']).stdout).toContain('91% used');

  await send(terminal, '/clear', () => !terminal.tmux('capture-pane', '-p').includes('I have looked.'));
  await send(terminal, 'Rename the cart to basket.', () => model.requests.some(({ step }) => step.error));
  const { turns } = await requestWith(terminal, 'unfinished work from Codex');
  const handoff = turns.find(({ text }) => text.includes('[mixai handoff')).text;
  expect(handoff).toContain('Rename the cart to basket');
  expect(handoff).not.toContain('Look around');
});

// Each of these takes the work from the one before it, and passes it on. The model tells them apart by the agent that
// their prompt names. Two releases of one program cannot be in one ring.
const RING = ['gemini', 'pi', 'copilot', 'opencode'];

test.each([[RING], [['opencode1', 'cline']]])(
  'work is relayed to and from each of %s',
  { timeout: 300_000 },
  async (ring) => {
    const drivers = ['codex', ...ring, 'claude'];
    const { workspace, model, requestWith } = await stageRelay(drivers);
    const agents = drivers.map((name) => findAgent(RELEASES[name].command));
    const openings = [REQUEST, ...agents.map(({ name }) => `unfinished work from ${name}`)];
    const findings = agents.map(
      ({ name }, index) => `The root cause of fault ${index} is a stale cache, as ${name} found.`,
    );
    model.rules = drivers.slice(0, -1).map((name, index) => ({
      api: DRIVERS[name].api,
      when: openings[index],
      steps: [{ text: findings[index], tools: [NO_SUCH_TOOL] }, { error: 'usage_limit' }],
    }));
    const terminal = openTerminal(workspace, ['mixai', 'relay', ...agents.map(({ id }) => id), '--prompt', REQUEST]);
    for (const [index, { name }] of agents.slice(0, -1).entries()) {
      const { turns } = await requestWith(terminal, openings[index + 1]);
      const handoff = turns.find(({ text }) => text.includes(openings[index + 1])).text;
      for (const expected of [REQUEST, findings[index], `${name} hit its usage limit`])
        expect(handoff).toContain(expected);
    }
  },
);

test('Copilot CLI leaves a clean screen for the wait, and resumes its conversation after it', async () => {
  const { workspace, model, requestWith } = await stageRelay(['copilot']);
  model.rules = [
    { when: REQUEST, steps: [{ text: FINDING, tools: [NO_SUCH_TOOL] }, { error: 'usage_limit' }] },
    { when: 'You were stopped', steps: [{ text: 'I have it again.' }] },
  ];
  const clock = withClock(workspace);
  const terminal = openTerminal(workspace, [...clock.mixai, 'relay', 'copilot', '--prompt', REQUEST]);
  const screen = await terminal.waitFor('Waiting for Copilot CLI');
  expect(screen.trimEnd()).toMatch(
    /\nmixai: Copilot CLI hit its usage limit\..*\nWaiting for Copilot CLI, limited .*$/,
  );
  expect(terminal.tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')).toBe('0 1 0\n');
  clock.sleep(RESET_SECONDS * 1000 + 5000);
  expect((await requestWith(terminal, 'You were stopped')).turns).toContainEqual({ role: 'assistant', text: FINDING });
});

// These drop their prompt when they open a conversation, so a plugin sends it.
test.each(['opencode1', 'kilo', 'cline'])(
  '%s takes the work by switch, and a relay brings it back to that conversation and on again',
  { timeout: 300_000 },
  async (driver) => {
    const { workspace, model, ask, requestWith } = await stageRelay(['claude', driver, 'codex']);
    const { id, name } = findAgent(RELEASES[driver].command);
    const { api } = DRIVERS[driver];
    const onlyPlans = driver === 'opencode1';
    model.rules = [
      { api, when: 'unfinished work from Codex', steps: [{ text: FINDING }] },
      {
        api: DRIVERS.claude.api,
        when: '[mixai handoff',
        steps: [{ text: CODEX_FINDING, tools: [NO_SUCH_TOOL] }, { error: 'usage_limit' }],
      },
      { api, when: 'is now yours again', steps: [{ text: NOTE, tools: [NO_SUCH_TOOL] }, { error: 'usage_limit' }] },
    ];
    await ask('codex', `${REQUEST} ${RULE}`);
    const first = openTerminal(workspace, ['mixai', 'switch', id, '--', ...(onlyPlans ? ['--agent=plan'] : [])]);
    expect(await first.waitFor('It turns out', 180_000)).not.toContain('[exit');
    expect(model.takeUserText()).toContain(`- ${RULE}`);
    await vi.waitUntil(() => workspace.json(['export']).endedBy === 'completed', { ...PATIENCE, interval: 1000 });
    first.close();

    const terminal = openTerminal(workspace, ['mixai', 'relay', 'claude', id, 'codex', '--handoff'], { name: 'relay' });
    const { turns } = await requestWith(terminal, 'is now yours again', api);
    expect(turns).toContainEqual({ role: 'assistant', text: FINDING });
    const news = turns.findLast(({ text }) => text.includes('is now yours again')).text;
    expect(news).toContain(CODEX_FINDING);
    expect(news).not.toContain(REQUEST);
    if (onlyPlans) expect(news).toMatch(/plan mode.*active/i);
    await terminal.waitFor('The helper is written');
    const onward = await requestWith(terminal, `${name} hit its usage limit`, DRIVERS.codex.api);
    expect(JSON.stringify(onward.turns)).toContain(NOTE);
    expect(workspace.json(['sessions', '--agent', id]).sessions).toHaveLength(1);
    expect(workspace.list('../home/.cline/plugins')).toEqual([]);
  },
);
