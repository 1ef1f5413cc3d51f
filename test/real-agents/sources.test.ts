// What the real agents write for a goal, a worktree and an import, and that it reaches the next agent.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

const GOAL = 'Make the cart tests pass without changing the public API';
const FILES = { 'src/cart.js': 'exports.total = () => 0;\n', '.gitignore': '.claude/worktrees\n' };
const WORKTREE = '.claude/worktrees/round';

/** Codex's app server, which its terminal and its app both drive. */
async function appServer(workspace) {
  const options = { cwd: workspace.root, env: workspace.env, stdio: ['pipe', 'pipe', 'ignore'] };
  const server = spawn('codex', ['app-server'], options);
  const closed = once(server, 'close');
  onTestFinished(() => server.stdin.end());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const heard = [];
  const next = async (matches) => {
    while (!heard.some(matches)) heard.push(JSON.parse((await lines.next()).value));
    return heard.find(matches);
  };
  let lastId = 0;
  const call = async (method, params) => {
    const id = ++lastId;
    server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    const { result, error } = await next((message) => message.id === id);
    expect(error).toBeUndefined();
    return result;
  };
  await call('initialize', { clientInfo: { name: 'test', version: '1' }, capabilities: { experimentalApi: true } });
  const stop = () => server.stdin.end() && closed;
  return { call, stop, hear: (method) => next((message) => message.method === method) };
}

async function switchTo({ workspace, model }, agent) {
  model.rules = [];
  model.takeUserText();
  const switched = await workspace.mixaiAsync(['switch', agent, '--', ...DRIVERS[agent].headless]);
  expect(switched.status, switched.stderr).toBe(0);
  expect(switched.stderr).not.toContain('Skipped');
  return model.takeUserText();
}

test('a goal and the worktree that Claude Code entered for it reach Codex', async () => {
  const scene = await stage(['claude', 'codex'], { files: FILES });
  const { workspace, model, ask } = scene;
  await ask('claude', 'Fix the typo in the README');
  const steps = [
    { tools: [{ name: 'EnterWorktree', input: { name: 'round' } }] },
    { tools: [DRIVERS.claude.write(workspace, `${WORKTREE}/src/round.js`, 'exports.round = Math.round;\n')] },
    { error: 'usage_limit' },
  ];
  model.rules = [{ when: GOAL, steps }];
  await ask('claude', `/goal ${GOAL}`);
  expect(workspace.exists(`${WORKTREE}/src/round.js`)).toBe(true);

  const { objective, filesTouched, patch } = workspace.json(['export']);
  expect({ objective, filesTouched }).toEqual({ objective: GOAL, filesTouched: ['src/round.js'] });
  expect(workspace.read(patch)).toContain('+exports.round');
  const received = await switchTo(scene, 'codex');
  for (const expected of [GOAL, '`worktree-round`', `<cwd>${workspace.path(WORKTREE)}</cwd>`])
    expect(received).toContain(expected);
  expect(received).not.toMatch(/typo|Stop hook/);
});

test('a conversation that left its worktree is handed over from the main checkout', async () => {
  const { workspace, model, ask } = await stage(['claude'], { files: FILES });
  const steps = [
    { tools: [{ name: 'EnterWorktree', input: { name: 'round' } }] },
    { tools: [{ name: 'ExitWorktree', input: { action: 'keep' } }] },
    { tools: [DRIVERS.claude.write(workspace, 'src/tax.js', 'exports.tax = 0;\n')] },
  ];
  model.rules = [{ when: 'Add tax', steps }];
  await ask('claude', 'Add tax');
  expect([workspace.exists(WORKTREE), workspace.exists('src/tax.js')]).toEqual([true, true]);
  const { path, patch } = workspace.json(['export']);
  expect(workspace.read(path)).toContain('branch: main');
  expect(workspace.read(patch)).toContain('+exports.tax');
});

test('a goal that was set in Codex reaches Claude Code', async () => {
  const scene = await stage(['claude', 'codex'], { files: FILES });
  const { workspace, model } = scene;
  model.rules = [{ when: '', steps: [{ error: 'usage_limit' }] }];
  const codex = await appServer(workspace);
  const { thread } = await codex.call('thread/start', { cwd: workspace.root });
  await codex.call('thread/goal/set', { threadId: thread.id, objective: GOAL });
  await codex.hear('turn/completed');
  await codex.stop();
  expect(workspace.json(['sessions']).sessions).toMatchObject([{ agent: 'codex', title: GOAL }]);
  expect(workspace.json(['export']).userTurns).toEqual([GOAL]);
  expect(await switchTo(scene, 'claude')).toContain(GOAL);
});

test("Codex's import of an old conversation does not displace its own work", async () => {
  const { workspace, ask } = await stage(['claude', 'codex'], { files: FILES });
  await ask('claude', 'Fix the typo in the README');
  await ask('codex', 'Add card refunds');
  const codex = await appServer(workspace);
  const { items } = await codex.call('externalAgentConfig/detect', { includeHome: true, cwds: [workspace.root] });
  const migrationItems = items.filter(({ itemType }) => itemType === 'SESSIONS');
  await codex.call('externalAgentConfig/import', { migrationItems });
  await codex.hear('externalAgentConfig/import/completed');
  await codex.stop();
  const { sessions } = workspace.json(['sessions', '--agent', 'codex']);
  expect(sessions.filter(({ imported }) => imported)).toMatchObject([{ title: 'Fix the typo in the README' }]);
  expect(workspace.json(['export']).objective).toBe('Add card refunds');
});

test("in a terminal, export asks before it takes another branch's conversation", async () => {
  const { workspace, ask } = await stage(['claude'], { files: FILES });
  workspace.git('switch', '--quiet', '--create', 'payments');
  await ask('claude', 'Add card refunds');
  workspace.git('switch', '--quiet', 'main');
  const terminal = openTerminal(workspace, ['mixai', 'export'], { columns: 200 });
  expect(await terminal.waitFor('Hand that one over?')).toContain('on the branch payments');
  terminal.press('y');
  expect(await terminal.waitFor('[exit 0]')).toContain('git switch payments');
  expect(workspace.json(['handoffs']).handoffs).toMatchObject([{ branch: 'payments' }]);
});
