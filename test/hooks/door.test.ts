import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { searchMemory } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';
import { capturedPayloads, conversation, inboxOf, send, settings, shop, viaCli } from './support.ts';

const RULE = { '.mixai/decisions/cents.md': '# Keep prices in integer cents\n' };
const START = { hook_event_name: 'SessionStart', session_id: 'a', source: 'startup' };
const DECISION = 'We decided to store sessions in Redis instead of Postgres, because they expire.';
const brief = expect.stringContaining('Keep prices in integer cents');
const nested = (hookEventName) => ({ hookSpecificOutput: { hookEventName, additionalContext: brief } });

test.each([
  [['claude'], START, nested('SessionStart')],
  [['codex', 'SessionStart'], START, nested('SessionStart')],
  [['gemini'], { hook_event_name: 'BeforeAgent', session_id: 'a', prompt: 'Hello' }, nested('BeforeAgent')],
  [['copilot', 'sessionStart'], { sessionId: 'a', timestamp: 1 }, { additionalContext: brief }],
  [['cursor', 'session-start'], { conversation_id: 'a', cursor_version: '3' }, { additional_context: brief }],
  [['antigravity'], { conversationId: 'a', invocationNum: 0 }, { injectSteps: [{ ephemeralMessage: brief }] }],
  [['vscode'], { hookEventName: 'SessionStart', sessionId: 'a' }, nested('SessionStart')],
  [['devin'], START, nested('SessionStart')],
  [['opencode'], START, { additionalContext: brief }],
])('hook %s gives the brief in that agent’s form', (args, payload, answer) => {
  expect(viaCli(shop(RULE), args, payload)).toMatchObject(answer);
});

test.each([
  ['claude', ['src/cart.js', 'src/discount.js'], 'Add discount codes'],
  ['codex', ['src/cart.js', 'src/discount.js'], 'Add discount codes'],
  ['gemini', ['src/cart.js', 'src/discount.js'], 'Fix the cart total'],
  ['copilot', ['src/cart.js', 'src/discount.js'], 'Fix the cart total'],
])('the payloads that %s really sent are enough for a handoff', async (agent, files, objective) => {
  const workspace = shop();
  const all = capturedPayloads(workspace, agent);
  const promptFirst = all.toSorted((a, b) => (b.name === 'UserPromptSubmit') - (a.name === 'UserPromptSubmit'));
  for (const { name, payload } of promptFirst)
    await send(workspace, agent, { ...payload, session_id: 'one' }, { name });
  const exported = workspace.json(['export']);
  expect(exported).toMatchObject({ from: agent, filesTouched: files });
  expect(exported.userTurns[0]).toMatch(new RegExp(`^${objective}`));
});

test('bad input, unknown names and broken settings all exit 0 with nothing for the agent', () => {
  const workspace = shop({ '.mixai/config.json': '{ "hooks": ' });
  for (const [args, input] of [
    [['claude'], ''],
    [['claude'], '{"hook_event_name": '],
    [['claude', '--later-flag'], '{"hook_event_name":"Unheard"}'],
    [['nobody'], '{}'],
    [['claude'], JSON.stringify(START)],
  ])
    expect(workspace.mixai(['hook', ...args], { input })).toMatchObject({ status: 0, stdout: '' });
  expect(workspace.read('.git/mixai/hooks/problems.jsonl')).toContain('config.json is not valid JSON');
});

test('a payload is read with a BOM, in UTF-16, and from a pipe that stays open', async () => {
  const workspace = shop(RULE);
  const text = `\uFEFF${JSON.stringify(START)}\r\n`;
  for (const input of [text, Buffer.from(text, 'utf16le')])
    expect(workspace.mixai(['hook', 'claude'], { input }).stdout).toContain('integer cents');
  const child = spawn(process.execPath, [CLI, 'hook', 'claude'], { cwd: workspace.root, env: workspace.env });
  child.stdin.write(text);
  const [output, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
  expect([status, output.join('')]).toEqual([0, brief]);
});

test('the project is the one that the payload names, from any subfolder', () => {
  const workspace = shop(RULE);
  const answer = viaCli(workspace, ['claude'], { ...START, cwd: workspace.path('src') }, { cwd: workspace.home });
  expect(answer).toMatchObject(nested('SessionStart'));
  expect([workspace.exists('src/.mixai'), workspace.list(workspace.home)]).toEqual([false, []]);
});

test('no store is started outside a repository, and nothing is written through a linked local/', async () => {
  const plain = sandbox({ git: false });
  await conversation(plain).prompt(DECISION);
  expect(plain.exists('.mixai')).toBe(false);

  const linked = shop({ ...RULE, '.mixai/notes/a.md': 'A note\n' });
  symlinkSync('notes', linked.path('.mixai/local'));
  linked.commit('Link');
  linked.mixai(['hook', 'claude', 'UserPromptSubmit'], { input: JSON.stringify({ prompt: DECISION }) });
  expect(linked.git('status', '--porcelain', '--ignored')).toBe('');
});

test.each([[{}], [RULE]])('100 events and searches leave git status as it was', async (files) => {
  const workspace = shop(files);
  const chat = conversation(workspace);
  for (let turn = 0; turn < 13; turn++) {
    await chat.start(turn % 2 ? 'compact' : 'startup');
    await chat.prompt(`Always round prices in table${turn} down to cents.`);
    await chat.fail('npm test', `Error: case ${turn}`);
    await chat.edit('src/cart.js');
    await chat.pass('npm test');
    await chat.reply(DECISION);
    await chat.event('PreCompact');
    expect((await searchMemory(projectOf(workspace), { query: 'Redis' })).hits).toHaveLength(1);
  }
  expect(workspace.git('status', '--porcelain', '--untracked-files=all')).toBe('');
});

test('an event that also comes through Claude Code’s hooks is handled once, for the agent that sent it', async () => {
  const workspace = shop(RULE);
  const env = { ...workspace.env, COPILOT_CLI: '1' };
  const own = (name, fields) => send(workspace, 'copilot', { sessionId: 'a', timestamp: 1, ...fields }, { name, env });
  const borrowed = (name, fields) =>
    send(workspace, 'claude', { hook_event_name: name, session_id: 'a', timestamp: '2026-01-01', ...fields }, { env });
  expect([await borrowed('SessionStart'), await own('sessionStart')]).toEqual([{ context: brief }, {}]);
  for (const prompt of [DECISION, 'Go on', 'Go on']) {
    await own('userPromptSubmitted', { prompt });
    await borrowed('UserPromptSubmit', { prompt });
  }
  expect(inboxOf(workspace)).toMatchObject([{ by: 'user', source: 'copilot:a' }]);
  expect(workspace.json(['export'])).toMatchObject({ from: 'copilot', userTurns: [DECISION, 'Go on', 'Go on'] });
});

test('Cursor is known by its payload, and its user’s address is never stored', () => {
  const workspace = shop();
  const payload = {
    hook_event_name: 'beforeSubmitPrompt',
    conversation_id: 'a',
    cursor_version: '3',
    prompt: DECISION,
  };
  expect(viaCli(workspace, ['claude'], { ...payload, user_email: 'ann@corp.example' })).toEqual({ continue: true });
  expect(inboxOf(workspace)).toMatchObject([{ by: 'user', source: 'cursor:a' }]);
  expect(
    workspace
      .stored()
      .map((file) => workspace.read(file))
      .join(),
  ).not.toContain('ann@');
});

test('each behaviour can be turned off', async () => {
  const workspace = shop({
    ...RULE,
    ...settings({ restore: false, recall: false, checkpoint: false, capture: false, warnOfLimits: false }),
  });
  const chat = conversation(workspace);
  expect([await chat.start(), await chat.prompt(`Are prices in integer cents? ${DECISION}`)]).toEqual([
    undefined,
    undefined,
  ]);
  await chat.edit('src/cart.js');
  expect(await chat.event('StopFailure', { error: 'rate_limit' })).toEqual({});
  expect(workspace.list('.git/mixai')).toEqual([]);
  expect(viaCli(shop(RULE), ['claude'], START, { env: { MIXAI_HOOKS: 'off' } })).toBeUndefined();
});

test('mixai’s own calls get no second brief, and its upkeep is not captured', async () => {
  const workspace = shop(RULE);
  const during = (purpose) => conversation(workspace, { id: purpose, env: { ...workspace.env, MIXAI_RUN: purpose } });
  const marked = conversation(workspace, { id: 'marked' });
  await marked.prompt('[mixai upkeep]\n\nSum these up.');
  await marked.reply(DECISION);
  expect(await during('compact').start()).toBeUndefined();
  await during('compact').reply(DECISION);
  expect(inboxOf(workspace)).toEqual([]);
  expect(await during('run').start()).toBeUndefined();
  await during('run').reply(DECISION);
  expect(inboxOf(workspace)).toHaveLength(1);
});
