import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { agentStatuses } from '../../src/handoff/index.ts';
import { runWithAgent } from '../../src/run/index.ts';
import { projectOf } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';
import { addAgent, CODEX_ANSWER, captured, claudeAtLimit, claudeReply, starts, withAgents } from './support.ts';

const TASK = 'Add discount codes. Never touch src/legacy.js.';
const CODEX_FIRST = { '.mixai/config.json': '{"routing":{"order":["codex"]}}' };
const WORK = [
  claudeReply({ type: 'text', text: 'Codes go in a plain object.' }),
  claudeReply({ type: 'tool_use', name: 'Write', input: { file_path: 'src/discount.js' } }),
];
const outcomes = ({ attempts }) => attempts.map(({ agent, outcome }) => `${agent} ${outcome}`);
const STARTED = { type: 'thread.started', thread_id: 'one' };
const turnFailed = (message) => ({ events: [STARTED, { type: 'turn.failed', error: { message } }], exit: 1 });

test.each([
  [
    'no login at its start',
    { stderr: 'Error: Not logged in. Run `codex login` or set CODEX_API_KEY.', exit: 1 },
    'signed_out',
  ],
  ['a failure to start', { stderr: 'Bad config', exit: 3 }, 'unavailable'],
  ['a usage limit', { events: captured('codex', 'usage-limit'), exit: 1 }, 'usage_limit'],
  ['a spent quota', { events: captured('codex', 'quota'), exit: 1 }, 'usage_limit'],
  ['a rate limit', { events: captured('codex', 'rate-limit'), exit: 1 }, 'usage_limit'],
  ['an overload', { events: captured('codex', 'overloaded'), exit: 1 }, 'overloaded'],
  ['a lost login', turnFailed('unexpected status 401 Unauthorized'), 'signed_out'],
  ['a crash', { after: "process.kill(process.pid, 'SIGKILL');" }, 'unavailable'],
])('%s moves the task to the next agent', async (_, codex, outcome) => {
  const workspace = withAgents({ codex, files: CODEX_FIRST });
  const result = await runWithAgent(projectOf(workspace), { prompt: TASK, write: true, purpose: 'run' });
  expect(outcomes(result)).toEqual([`codex ${outcome}`, 'claude completed']);
  expect(result.handoff).toBeUndefined();
});

test.each([
  ['an error of its own', turnFailed('The context window is full'), 'The context window is full'],
  ['only a message on stderr', { events: [STARTED, 'not JSON', '[1]'], stderr: 'Bad input', exit: 3 }, 'Bad input'],
])('a task that fails with %s goes no further', (_, codex, message) => {
  const workspace = withAgents({ codex, files: CODEX_FIRST });
  const { status, stdout } = workspace.mixai(['run', '--json', TASK]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    text: '',
    attempts: [{ outcome: 'error', message }],
    usage: { totalTokens: null },
  });
});

test('an answer that speaks of limits is no limit', () => {
  const events = [{ type: 'item.completed', item: { type: 'agent_message', text: 'A 429 means a usage limit.' } }];
  const workspace = withAgents({ codex: { events, stderr: 'warning: rate limit near' }, files: CODEX_FIRST });
  expect(outcomes(workspace.json(['run', TASK]))).toEqual(['codex completed']);
});

test('retries are not waited out, but one that succeeds is no reason to move', () => {
  const retries = captured('claude', 'retries').filter(({ type }) => type === 'system');
  const workspace = withAgents({ claude: { events: [...retries.slice(0, 3), ...captured('claude', 'completed')] } });
  expect(outcomes(workspace.json(['run', TASK]))).toEqual(['claude completed']);
  addAgent(workspace, 'claude', { events: retries.slice(0, 4), hangs: true });
  expect(outcomes(workspace.json(['run', TASK]))).toEqual(['claude usage_limit', 'codex completed']);
});

test('a pinned agent does not fail over', () => {
  const workspace = withAgents({ claude: claudeAtLimit() });
  const { status, stdout, stderr } = workspace.mixai(['run', '--provider', 'claude', TASK]);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(/Claude Code hit its usage limit, until .*\d\d:\d\d/);
  expect(starts(workspace)).toHaveLength(1);
});

test('--model is for the first agent, and the next gets its own', () => {
  const workspace = withAgents({ claude: claudeAtLimit() });
  workspace.write({ '.mixai/gateway.config.json': '{"providers":{"codex":{"model":"gpt-5.5"}}}' });
  workspace.json(['run', '--model', 'opus', TASK]);
  expect(starts(workspace).map(({ args }) => args.filter((arg) => arg.startsWith('--model')))).toEqual([
    ['--model=opus'],
    ['--model=gpt-5.5'],
  ]);
});

describe('work that had begun', () => {
  test('is checkpointed for the next agent, even with no transcript', () => {
    const claude = { ...claudeAtLimit(undefined, WORK), after: "fs.writeFileSync('src/discount.js', 'new');" };
    const workspace = withAgents({ claude });
    const result = workspace.json(['run', '--write', TASK]);
    expect(result.text).toBe(CODEX_ANSWER);
    expect(workspace.read(result.handoff)).toContain('ended_by: usage_limit');
    const [task, handoff] = starts(workspace)[1].prompt.split('[mixai handoff');
    expect(task.trim()).toBe(TASK);
    for (const expected of ['- Never touch src/legacy.js.', '`src/discount.js`', 'Codes go in a plain object.'])
      expect(handoff).toContain(expected);
  });

  test.each([
    ['a read-only run', { write: false, purpose: 'run' }],
    ['upkeep', { write: true, purpose: 'sync' }],
  ])('in %s reaches the next agent without a checkpoint', async (_, task) => {
    const workspace = withAgents({ claude: claudeAtLimit(undefined, WORK) });
    await runWithAgent(projectOf(workspace), { prompt: TASK, ...task });
    expect(starts(workspace)[1].prompt).toContain(
      'said: Codes go in a plain object.\n- Claude Code used Write: src/discount.js',
    );
    expect(workspace.git('status', '--porcelain')).toBe('');
  });

  test('is kept when no agent is left', () => {
    const workspace = withAgents({ claude: claudeAtLimit(undefined, WORK), codex: null });
    const { status, stderr } = workspace.mixai(['run', '--write', TASK]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/Its work is saved in \.git\/mixai\/handoffs\/.*\n.*no other agent to try/);
  });
});

describe('a limit that no transcript shows', () => {
  const statusAt = async (workspace, id, minutesLater) => {
    const now = () => new Date(Date.now() + minutesLater * 60_000);
    return (await agentStatuses(projectOf(workspace, { now }))).agents.find((agent) => agent.id === id);
  };

  test('is remembered until it resets, or until the agent works again', async () => {
    const resetsAt = new Date(Math.floor(Date.now() / 1000 + 3600) * 1000);
    const workspace = withAgents({ claude: claudeAtLimit(resetsAt) });
    workspace.json(['run', TASK]);
    expect(await statusAt(workspace, 'claude', 59)).toMatchObject({
      ready: false,
      limitedUntil: resetsAt.toISOString(),
    });
    expect(await statusAt(workspace, 'claude', 61)).toMatchObject({ ready: true });
    expect(outcomes(workspace.json(['run', TASK]))).toEqual(['codex completed']);
    addAgent(workspace, 'claude', { events: captured('claude', 'completed') });
    workspace.json(['run', '--provider', 'claude', TASK]);
    expect(await statusAt(workspace, 'claude', 0)).toMatchObject({ ready: true });
  });

  test('with no reset time lasts the cooldown, during which the agent is the last resort', async () => {
    const workspace = withAgents({ codex: { events: captured('codex', 'quota'), exit: 1 }, files: CODEX_FIRST });
    workspace.json(['run', TASK]);
    expect(await statusAt(workspace, 'codex', 14)).toMatchObject({ ready: false, limitIsEstimate: true });
    expect(await statusAt(workspace, 'codex', 16)).toMatchObject({ ready: true });
    addAgent(workspace, 'claude', claudeAtLimit());
    expect(outcomes(workspace.json(['run', TASK]))).toEqual(['claude usage_limit', 'codex usage_limit']);
  });
});

describe('ending an agent', () => {
  // It ignores the polite signal, and so does its child, which has a process group of its own.
  const child = `process.on('SIGTERM', () => {}); require('fs').writeFileSync('pids', process.ppid + ' ' + process.pid); setTimeout(() => {}, 60000)`;
  const stubborn = {
    hangs: true,
    after: `process.on('SIGTERM', () => {});
require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { detached: true, stdio: 'inherit' });`,
  };
  const isAlive = (workspace, id) => {
    try {
      // In a container with no init, an orphan that has ended stays listed.
      return process.kill(id, 0) && !(workspace.exists('/proc/self') && / Z /.test(workspace.read(`/proc/${id}/stat`)));
    } catch {
      return false;
    }
  };
  const survivors = (workspace) =>
    workspace
      .read('pids')
      .split(' ')
      .filter((id) => isAlive(workspace, Number(id)));

  test('at the time-out ends its children too, and the next agent goes on', async () => {
    const workspace = withAgents({ claude: stubborn });
    expect(outcomes(workspace.json(['run', '--timeout', '5', TASK]))).toEqual(['claude timeout', 'codex completed']);
    await vi.waitFor(() => expect(survivors(workspace)).toEqual([]));
  });

  test.each(['SIGINT', 'SIGTERM'])('on %s ends its children too, and no other agent starts', async (signal) => {
    const workspace = withAgents({ claude: stubborn });
    const run = spawn(process.execPath, [CLI, 'run', TASK], {
      cwd: workspace.root,
      env: workspace.env,
      stdio: 'ignore',
    });
    onTestFinished(() => run.kill());
    await vi.waitFor(() => expect(survivors(workspace)).toHaveLength(2), { timeout: 60_000 });
    run.kill(signal);
    expect(await once(run, 'exit')).toEqual([130, null]);
    await vi.waitFor(() => expect(survivors(workspace)).toEqual([]));
    expect(starts(workspace)).toHaveLength(1);
    expect(workspace.json(['memory', 'spend']).total).toMatchObject({ calls: 1, callsWithoutTokens: 1 });
  });

  test('is not held up by a process that it left behind', () => {
    const after = `const left = require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { detached: true, stdio: 'inherit' });
fs.writeFileSync('pids', String(left.pid));
left.unref();`;
    const workspace = withAgents({ claude: { events: captured('claude', 'completed'), after } });
    expect(outcomes(workspace.json(['run', TASK]))).toEqual(['claude completed']);
    expect(survivors(workspace)).toHaveLength(1);
    process.kill(Number(workspace.read('pids')));
  });
});

test('Codex counts as signed out only when it has no other way to a model', () => {
  const workspace = withAgents({ claude: null });
  workspace.addProgram('codex', "console.error('Not logged in'); process.exit(1)");
  const auth = (env) => workspace.json(['status'], { env }).agents.find(({ id }) => id === 'codex').auth;
  expect([auth(), auth({ CODEX_API_KEY: 'dummy' })]).toEqual(['no', 'unknown']);
  workspace.write({ '../home/.codex/config.toml': 'model_provider = "local"\n' });
  expect(auth()).toBe('unknown');
});
