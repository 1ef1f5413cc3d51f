// The relay's own behaviour in a terminal. The agents are stand-ins, whose transcripts these tests write.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addFakeAgents, codexHitsLimit, openInClaude, saveLive, withClock } from '../support/relay.mjs';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';
import { systemProgram } from '../support/workspace.mjs';
import { openTerminal } from './terminal.ts';

const HOUR_MS = 3_600_000;
const GOAL = 'Add discount codes to the cart.';
const PATIENCE = { timeout: 60_000, interval: 50 };

const stateOf = (pid) => {
  try {
    return /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[1];
  } catch {
    return 'Z';
  }
};
const areGone = ({ pid, child }) => [pid, child].every((id) => stateOf(id) === 'Z');

function scene({ countdownSeconds = 0, providers, files } = {}) {
  const workspace = sandbox({ files: { 'cart.js': '', '.gitignore': 'gateway.config.json\n', ...files } });
  workspace.write({ '.mixai/gateway.config.json': JSON.stringify({ relay: { countdownSeconds }, providers }) });
  const starts = addFakeAgents(workspace, ['claude', 'codex', 'cline']);
  onTestFinished(() => {
    for (const { child } of starts()) if (stateOf(child) !== 'Z') process.kill(child);
  });
  const clock = withClock(workspace);
  const open = (args, options) => openTerminal(workspace, [...clock.mixai, ...args], options);
  const start = (count) => vi.waitUntil(() => starts()[count - 1], PATIENCE);
  const inAnHour = () => Math.ceil((clock.now() + HOUR_MS) / 1000);
  /** A conversation that this process of Claude Code has open. */
  const claudeOf = (process, request = GOAL, options = {}) => {
    const transcript = saveLive(new ClaudeTranscript(workspace, options).user(request), clock.now());
    openInClaude(process, transcript);
    return transcript;
  };
  return { workspace, starts, start, open, clock, claudeOf, inAnHour };
}

/** Returns once the relay has looked at everything written so far: it keeps an allowance that it is shown. */
async function looked({ workspace }, { folder }) {
  const kept = () =>
    workspace.list(join(workspace.home, '.local/state/mixai/allowances')).filter((path) => path.endsWith('.json'));
  for (let round = 0; round < 2; round++) {
    const used_percentage = Math.random();
    const rate_limits = { five_hour: { used_percentage, resets_at: 4102444800 } };
    workspace.write({ [join(folder, 'status.json')]: JSON.stringify({ rate_limits }) });
    await vi.waitUntil(() => kept().some((path) => workspace.read(path).includes(String(used_percentage))), PATIENCE);
  }
}

test('two relays in one project each follow their own conversation, through /clear and into a worktree', async () => {
  const stage = scene();
  const { workspace, open, start, starts, claudeOf, inAnHour } = stage;
  open(['relay', 'claude', 'codex']);
  const first = await start(1);
  const terminal = open(['relay', 'claude', 'codex'], { name: 'second' });
  const second = await start(2);
  const quoted = JSON.stringify(new ClaudeTranscript(workspace).hitsLimit().rows[0]);
  const mine = claudeOf(first, `What does this mean? ${quoted}`).runs('cat log', quoted);
  mine.says("It says: You've hit your 5-hour limit.").user('Go on.');
  saveLive(mine.row({ type: 'system', subtype: 'api_error', error: { status: 429 }, retryInMs: 500 }));
  saveLive(claudeOf(second, 'Paint the shed.').says('Painted.'));
  workspace.git('worktree', 'add', '--quiet', '../side');
  const side = workspace.path('../side');
  saveLive(claudeOf(second, GOAL, { cwd: side }).hitsLimit(inAnHour()));

  const codex = await start(3);
  expect(codex).toMatchObject({ name: 'codex', cwd: side, ppid: second.ppid });
  expect(codex.args.at(-1)).toContain(GOAL);
  expect(codex.args.at(-1)).not.toMatch(/Paint the shed|What does this mean/);
  expect(areGone(second)).toBe(true);
  await looked(stage, first);
  expect([starts().length, areGone(first)]).toEqual([3, false]);
  terminal.press('q');
  await terminal.waitFor('[exit 7]');
});

test('a key in the countdown stays put, and the old limit does not move the work again', async () => {
  const stage = scene({
    countdownSeconds: 600,
    providers: { claude: { args: ['--model', 'opus'] } },
    files: { '.claude/settings.json': '{"permissions":{"defaultMode":"bypassPermissions"}}' },
  });
  const { workspace, open, start, starts, claudeOf, inAnHour } = stage;
  const terminal = open(['relay', 'claude', 'codex', '--', '--continue', 'codex:', '--search']);
  const first = await start(1);
  expect(first.args.slice(0, -1)).toEqual(['--model', 'opus', '--continue']);
  const transcript = saveLive(claudeOf(first).hitsLimit(inAnHour()));
  const screen = await terminal.waitFor(' s. Press a key to stay in Claude Code.');
  expect(screen).toContain('Starting Claude Code. At its usage limit, the work goes on in Codex.');
  expect(screen).toMatch(
    /mixai: Claude Code hit its usage limit\. It resets at .*\d\d:\d\d\.\nGoing on in Codex in \d+ s/,
  );
  expect(terminal.tmux('display-message', '-p', '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')).toBe('0 1 0\n');

  // The first moment's keys are taken to have been typed for the agent.
  const again = await vi.waitUntil(() => starts()[1] ?? void terminal.press('x'), PATIENCE);
  expect(again.args.slice(0, -1)).toEqual(['--resume', transcript.id, '--model', 'opus']);
  expect(workspace.read('.mixai/HANDOFF.md')).toContain(GOAL);
  openInClaude(again, transcript);
  await looked(stage, again);
  expect([starts().length, areGone(again)]).toEqual([2, false]);

  saveLive(transcript.user('Try again.').hitsLimit(inAnHour()));
  await vi.waitUntil(() => areGone(again) && terminal.screen().split('Going on in Codex').length > 2, PATIENCE);
  terminal.press('C-c');
  expect(await terminal.waitFor('[exit 130]')).toContain('The handoff is saved as .mixai/HANDOFF.md');
  const next = open(['relay', 'claude', 'codex', '--handoff', '--', 'codex:', '--search'], { name: 'next' });
  expect((await start(3)).args).toEqual(['--search', expect.stringContaining(GOAL)]);
  next.press('q');
});

test('the preferred agent’s reset is announced and interrupts nothing, and work returns to it at the next limit', async () => {
  const { workspace, open, start, starts, clock, inAnHour } = scene();
  const left = saveLive(
    new ClaudeTranscript(workspace).user(GOAL).says('The cart is in cart.js.').hitsLimit(inAnHour()),
  );
  const terminal = open(['switch', 'codex', '--relay']);
  const codex = await start(1);
  expect(codex.name).toBe('codex');
  clock.sleep(2 * HOUR_MS);
  const title = () => terminal.tmux('display-message', '-p', '#{pane_title}');
  await vi.waitUntil(() => title().includes("Claude Code's limit has reset"), PATIENCE);
  expect([starts().length, areGone(codex)]).toEqual([1, false]);

  // This Codex shows nothing of itself, so it is followed by its transcripts alone.
  const work = new CodexTranscript(workspace).user(codex.args.at(-1)).user('Never use floats.').edits('cart.js');
  saveLive(codexHitsLimit(work, clock.now() + HOUR_MS), clock.now());
  const [prompt, ...flags] = (await start(2)).args;
  expect(flags.slice(0, 2)).toEqual(['--resume', left.id]);
  expect(prompt).toMatch(/Never use floats[\s\S]*Codex hit its usage limit[\s\S]*`cart\.js`/);
  expect(prompt).not.toContain('The cart is in');
});

test('by transcripts alone, a conversation that another process may have written is not taken', async () => {
  const { workspace, open, start, starts, clock } = scene();
  openTerminal(workspace, ['codex'], { name: 'by-hand' });
  await start(1);
  const terminal = open(['relay', 'codex', 'claude']);
  await start(2);
  saveLive(codexHitsLimit(new CodexTranscript(workspace).user(GOAL), clock.now() + HOUR_MS));
  terminal.press('q');
  expect(await terminal.waitFor('[exit 7]')).toContain('Another Codex ran in this project');
  expect(starts()).toHaveLength(2);
});

test('agents that meet their limit at once are waited for, and not started in a loop', async () => {
  const { workspace, open, start, starts, clock, claudeOf } = scene();
  const terminal = open(['relay', 'claude', 'codex']);
  // Each names a reset that has already passed.
  const transcript = saveLive(claudeOf(await start(1)).hitsLimit(1000));
  const codex = await start(2);
  saveLive(codexHitsLimit(new CodexTranscript(workspace).user(codex.args.at(-1)), 1000));
  await terminal.waitFor('Waiting for Claude Code, limited until about');
  expect(starts()).toHaveLength(2);
  clock.sleep(HOUR_MS);
  expect((await start(3)).args).toContain(transcript.id);
});

test('Ctrl-C, a resize and Ctrl-Z are the agent’s, and its exit code is the relay’s', async () => {
  const { workspace, start, clock } = scene();
  const terminal = openTerminal(workspace, ['/bin/bash', '--norc', '-i']);
  terminal.press(`${clock.mixai.join(' ')} relay claude codex`, 'Enter');
  const { pid, ppid } = await start(1);
  terminal.press('C-c');
  await terminal.waitFor('claude saw Ctrl-C');
  terminal.tmux('resize-window', '-x', '100');
  await terminal.waitFor('resized to');
  terminal.press('C-z');
  await terminal.waitFor('Stopped');
  expect([pid, ppid].map(stateOf)).toEqual(['T', 'T']);
  terminal.press('fg; echo "ended with $?"', 'Enter');
  await terminal.waitFor('claude is back');
  terminal.press('q', 'Enter');
  await terminal.waitFor('ended with 7');
});

test.each(['SIGKILL', 'SIGTERM', 'a closed terminal', 'a closed terminal that only the agent notices'])(
  '%s leaves no process and no file behind',
  async (end) => {
    const { workspace, clock, start } = scene();
    const relay = [...clock.mixai, 'relay', 'claude', 'codex'];
    // In a session of its own, the relay gets no signal from the terminal.
    const apart = [systemProgram('setsid'), '--wait', ...relay, '--', '--exit-with-terminal'];
    const terminal = openTerminal(workspace, end.endsWith('notices') ? apart : relay);
    const agent = await start(1);
    terminal.press('d');
    const daemon = await vi.waitUntil(() => workspace.exists('../daemon') && +workspace.read('../daemon'), PATIENCE);
    onTestFinished(() => stateOf(daemon) === 'Z' || process.kill(daemon));
    if (end.startsWith('SIG')) process.kill(agent.ppid, end);
    else terminal.tmux('kill-server');
    await vi.waitUntil(() => stateOf(agent.ppid) === 'Z' && !existsSync(agent.folder), PATIENCE);
    expect([agent.pid, agent.child, daemon].map(stateOf)).toEqual(['Z', 'Z', 'Z']);
    if (end.startsWith('SIG'))
      expect(terminal.tmux('display-message', '-p', '#{alternate_on} #{cursor_flag}')).toBe('0 1\n');
  },
);

test('a checkpoint that has been begun is finished, though the terminal closes', async () => {
  const { workspace, open, start, claudeOf, inAnHour } = scene({ countdownSeconds: 600 });
  const terminal = open(['relay', 'claude', 'codex']);
  const agent = await start(1);
  saveLive(claudeOf(agent).hitsLimit(inAnHour()));
  await vi.waitUntil(() => areGone(agent), { ...PATIENCE, interval: 5 });
  terminal.tmux('kill-server');
  await vi.waitUntil(() => workspace.exists('.mixai/HANDOFF.md') && stateOf(agent.ppid) === 'Z', PATIENCE);
  expect(workspace.json(['handoffs']).handoffs).toMatchObject([{ by: 'claude' }]);
});

test('the user hears of a plugin that did not send the prompt, and a crash does not leave it in their home', async () => {
  const { workspace, open, start, clock } = scene();
  const messages = [{ role: 'user', content: [{ type: 'text', text: GOAL }], ts: Date.now() }];
  workspace.write({
    '../home/.cline/data/sessions/one/one.json': JSON.stringify({ cwd: workspace.root }),
    '../home/.cline/data/sessions/one/one.messages.json': JSON.stringify({ messages }),
  });
  workspace.json(['export']);
  const terminal = open(['relay', 'cline', '--handoff']);
  const agent = await start(1);
  const plugins = () => workspace.list('../home/.cline/plugins');
  expect([agent.args, plugins().length]).toEqual([['--id', 'one'], 1]);
  clock.sleep(HOUR_MS);
  const title = () => terminal.tmux('display-message', '-p', '#{pane_title}');
  await vi.waitUntil(() => title().includes('not taken the handoff. Ask it to read .mixai/HANDOFF.md'), PATIENCE);
  process.kill(agent.ppid, 'SIGKILL');
  await vi.waitUntil(() => !existsSync(agent.folder), PATIENCE);
  expect(plugins()).toEqual([]);
});
