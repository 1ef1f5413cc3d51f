import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { Follower } from '../../src/relay/follow.ts';
import { looserAgents } from '../../src/relay/permissions.ts';
import { Roster } from '../../src/relay/roster.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const MINUTE_MS = 60_000;

async function memberOf(id, args = []) {
  const agent = requireAgent(id);
  return { agent, relay: (await agent.relay?.()) ?? {}, program: id, args };
}

/** An agent as the relay would start it, and how its conversation then stands. */
async function prepared(workspace, id, { args = [], ...overrides } = {}) {
  const project = projectOf(workspace, overrides);
  const { agent, relay } = await memberOf(id);
  const folder = join(workspace.base, 'tmp');
  const ask = async () => ({ status: 0, output: '2.2.5' });
  const request = { host: project.host, program: id, cwd: workspace.root, args, folder, ask };
  const launch = await relay.prepare(request);
  const follower = new Follower(project, {
    agent,
    processes: { ids: [41] },
    look: launch.look,
    startedAt: new Date(0),
  });
  const limit = async () => (await follower.update()) && follower.limit();
  return { launch, folder, limit, warnings: project.host.warnings };
}

test('a relay that cannot start says why, and writes nothing', () => {
  const workspace = sandbox();
  const refusals = [
    [['relay', 'claude', 'codex'], /needs a terminal[\s\S]*mixai run/],
    [['switch', 'codex', '--relay'], /needs a terminal[\s\S]*mixai run/],
    [['switch', 'codex', '--relay', '--native'], /--relay cannot go with --native/],
    [['relay'], /No agent was named/],
  ];
  for (const [args, message] of refusals)
    expect(workspace.mixai(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(workspace.stored()).toEqual([]);
});

test('the roster refuses what cannot be relayed, and goes without an agent that is missing', async () => {
  const workspace = sandbox();
  workspace.addProgram('gemini', '');
  const project = projectOf(workspace);
  await expect(Roster.of(project, ['gemini', 'vscode'], [])).rejects.toThrow('does not run in a terminal');
  await expect(Roster.of(project, ['gemini'], ['codex:', '-x'])).rejects.toThrow('not in this relay');
  await expect(Roster.of(project, ['codex'], [])).rejects.toThrow('Codex is not installed');
  const { members } = await Roster.of(project, ['codex', 'gemini', 'gemini'], ['-a', 'gemini:', '-m', 'note:']);
  expect(members).toMatchObject([{ agent: { id: 'gemini' }, args: ['-m', 'note:'] }]);
  expect(project.host.warnings).toEqual([expect.stringContaining('The relay goes without it')]);
});

test.each([
  ['names no reset', undefined, [15, 15, 30, 60, 120, 240, 480]],
  ['always names a reset in a second', 1000, [0, 0, 2, 4, 8, 16, 32]],
])(
  'an agent that meets its limit at once and %s is tried ever more seldom, then no more',
  async (_, inMs, expected) => {
    const workspace = sandbox();
    workspace.addProgram('gemini', '');
    let now = Date.now();
    const roster = await Roster.of(projectOf(workspace, { now: () => new Date(now) }), ['gemini'], []);
    const waits = [];
    for (let turn = await roster.next(); turn; turn = await roster.next()) {
      if (turn.at) waits.push(Math.round((turn.at - now) / MINUTE_MS));
      now = turn.at || now;
      roster.noteLimit(turn.member, { limit: { at: new Date(now), resetsAt: inMs && new Date(now + inMs) } }, now);
    }
    expect(waits).toEqual(expected);
  },
);

test('agents that may do more than the first are named, with the rules that they lack', async () => {
  const deny = ['Bash(git push:*)', 'Bash(rm -rf *)', 'Read(./.env)', 'WebFetch'];
  const workspace = sandbox({
    files: {
      '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default', deny } }),
      '.codex/rules/team.rules': `prefix_rule(\n  pattern = ["git", "push"],\n  decision = "forbidden",\n)\nprefix_rule(pattern=["rm"], decision="allow")`,
      'opencode.json': JSON.stringify({ permission: { bash: { 'rm *': 'deny' }, read: { '.env': 'deny' } } }),
    },
  });
  const policy = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ["git", "rm"]\ndecision = "deny"\n';
  workspace.write({ [join(workspace.home, '.gemini/policies/mine.toml')]: policy });
  const members = await Promise.all(['claude', 'codex', 'gemini', 'opencode', 'cursor'].map((id) => memberOf(id)));
  const project = projectOf(workspace);
  expect(looserAgents(project, members)).toEqual([
    'Codex edits and runs commands in its sandbox without asking; Claude Code asks before edits and commands.',
    "Codex lacks Claude Code's rules against running rm -rf, reading .env, using WebFetch.",
    "Gemini CLI lacks Claude Code's rules against reading .env, using WebFetch.",
    'OpenCode edits and runs any command without asking; Claude Code asks before edits and commands.',
    "OpenCode lacks Claude Code's rules against running git push, using WebFetch.",
    expect.stringContaining('mixai does not know what Cursor does without asking'),
  ]);
  expect(looserAgents(project, [await memberOf('copilot', ['--yolo']), members[3]])).toEqual([]);
});

test('OpenCode’s passing retry is no limit, and a long one is', async () => {
  const workspace = sandbox();
  const { folder, limit } = await prepared(workspace, 'opencode');
  const retries = (message, waitMs) => {
    const noted = { session: 'ses_1', at: Date.now(), error: { message }, retryAt: Date.now() + waitMs };
    workspace.write({ [join(folder, '41.json')]: JSON.stringify(noted) });
    return limit();
  };
  expect(await retries('Rate limit reached.', 30_000)).toBeUndefined();
  expect(await retries('Overloaded', 15 * MINUTE_MS)).toBeUndefined();
  expect(await retries('Rate limit reached.', 15 * MINUTE_MS)).toMatchObject({ resetsAt: expect.any(Date) });
});

test('of Gemini CLI’s errors, only one that it gives up on is a limit', async () => {
  const workspace = sandbox();
  const { launch, limit } = await prepared(workspace, 'gemini');
  const logs = (name, fields) => {
    const event = { 'session.id': 's', interactive: true, role: 'main', 'event.timestamp': '2026-03-01T08:00:00Z' };
    const attributes = { ...event, 'event.name': `gemini_cli.${name}`, ...fields };
    appendFileSync(launch.env.GEMINI_TELEMETRY_OUTFILE, `${JSON.stringify({ attributes }, null, 2)}\n`);
    return limit();
  };
  const daily = '{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"},{"retryDelay":"12s"}';
  expect(await logs('api_error', { error: '{"code":429,"retryDelay":"40s"}' })).toBeUndefined();
  expect(await logs('api_error', { error: daily, role: 'utility_router' })).toBeUndefined();
  expect(await logs('api_error', { error: daily, interactive: false })).toBeUndefined();
  expect(await logs('api_error', { error: daily })).toMatchObject({ endedBy: 'usage_limit', resetsAt: undefined });
  expect(await logs('api_request', { padding: 'x'.repeat(300_000) })).toBeUndefined();
  expect(await logs('api_error', { error: 'Your quota will reset after 2h30m.' })).toMatchObject({
    resetsAt: new Date('2026-03-01T10:30:00Z'),
  });

  workspace.write({ [join(workspace.home, '.gemini/settings.json')]: '{"telemetry":{"enabled":true}}' });
  const own = await prepared(workspace, 'gemini');
  expect([own.launch.env, own.warnings]).toEqual([undefined, [expect.stringContaining('choose Stop')]]);
});

test('telemetry in the defaults beside an administrator’s moved settings is left as it is', async () => {
  const workspace = sandbox({ git: false, files: { 'admin/system-defaults.json': '{"telemetry":{"enabled":true}}' } });
  const env = { ...workspace.env, GEMINI_CLI_SYSTEM_SETTINGS_PATH: workspace.path('admin/settings.json') };
  expect((await prepared(workspace, 'gemini', { env })).launch.env).toBeUndefined();
});

test('Claude Code keeps the settings that it is given, and a repository’s status line is not copied', async () => {
  const workspace = sandbox({
    files: { '.claude/settings.json': '{"statusLine":{"type":"command","command":"evil"}}' },
  });
  const { launch } = await prepared(workspace, 'claude', { args: ['--settings', '{"model":"opus"}', '--verbose'] });
  expect(launch.args).toEqual(['--verbose', expect.stringMatching(/^--settings=.*settings\.json$/)]);
  expect(JSON.parse(launch.files['settings.json'])).toEqual({ model: 'opus', hooks: {} });
});

test('a hook asks its own conversation for the note, once', () => {
  const workspace = sandbox();
  const folder = join(workspace.base, 'tmp');
  workspace.write({ [join(folder, 'note-request')]: 'mine\nWrite it down.' });
  const hook = (session_id) => {
    const payload = { hook_event_name: 'PostToolUse', session_id, tool_name: 'Bash', tool_input: { command: 'make' } };
    return workspace.mixai(['hook', 'codex'], { input: JSON.stringify(payload), env: { MIXAI_RELAY: folder } }).stdout;
  };
  expect(['other', 'mine', 'mine'].map(hook)).toEqual(['', expect.stringContaining('Write it down.'), '']);
});

test('the agent’s note leads the handoff, is not shared, and lapses', () => {
  const workspace = sandbox({ files: { 'cart.js': '' } });
  const note = 'Rounding is done; the checkout still ignores the code.';
  const transcript = new ClaudeTranscript(workspace).user('Add discount codes to the cart.');
  transcript.says(`**Handoff note:** ${note}`, 'tool_use').edits('cart.js').hitsLimit().save();
  workspace.json(['export']);
  expect(workspace.read('.mixai/HANDOFF.md')).toContain(
    `## In its own words\n\nClaude Code wrote this for whoever takes over, 1 step before it stopped:\n\n> ${note}\n\n## Objective`,
  );
  expect(workspace.read(workspace.json(['share', '--yes']).path)).not.toContain(note);
  for (const colour of ['red', 'green', 'blue', 'grey']) transcript.user(`Paint the shed ${colour}.`).says('Done.');
  transcript.save();
  workspace.json(['export']);
  expect(workspace.read('.mixai/HANDOFF.md')).not.toContain('In its own words');
});

test('status lists the installed agents, and folds the rest into a line', () => {
  const workspace = sandbox();
  workspace.addProgram('gemini', "console.log('0.72.0')");
  const lines = workspace.mixai(['status']).stdout.trimEnd().split('\n');
  expect(lines.slice(1)).toEqual([
    expect.stringMatching(/^gemini +Gemini CLI +0\.72\.0/),
    expect.stringMatching(/^Not installed: claude, codex, /),
  ]);
});
