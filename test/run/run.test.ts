import { renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runWithAgent } from '../../src/run/index.ts';
import { projectOf } from '../support/sandbox.ts';
import {
  addAgent,
  CLAUDE_ANSWER,
  CODEX_ANSWER,
  captured,
  claudeTranscript,
  replyRow,
  starts,
  userRow,
  withAgents,
} from './support.ts';

const KEY = ['sk-ant-api03', 'Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Jf5Gs0Pa'].join('-');
const machine = (settings) => ({ '.mixai/gateway.config.json': JSON.stringify(settings) });

test('prints the answer alone on stdout, progress and cost on stderr, and leaves git status clean', () => {
  const workspace = withAgents();
  const { status, stdout, stderr } = workspace.mixai(['run', 'Document', 'the codes'], { cwd: 'src' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: `${CLAUDE_ANSWER}\n` });
  expect(stderr.split('\n')).toEqual([
    'Running Claude Code (read-only)…',
    '  Adding the section.',
    "  Bash echo 'Use SAVE10 for 10% off.' >> README.md",
    'Tokens: 7,000 in, 350 out, 3,500 cache. Cost: $0.042.',
    '',
  ]);
  expect(starts(workspace)).toMatchObject([
    { cwd: workspace.root, prompt: expect.stringMatching(/^Document the codes\n/) },
  ]);
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(workspace.list('../tmp')).toEqual([]);
});

test('gives the JSON of the contract, with the cache apart from the input and an unknown cost as null', () => {
  expect(withAgents({ claude: null }).json(['run', 'Add codes'])).toMatchObject({
    agent: 'codex',
    text: CODEX_ANSWER,
    attempts: [{ agent: 'codex', outcome: 'completed' }],
    usage: { inputTokens: 2800, outputTokens: 200, cacheReadTokens: 1200, totalTokens: 4200, costUsd: null },
  });
});

describe('the prompt', () => {
  test('has the memory that bears on the task, the task once, and no secret', () => {
    const workspace = withAgents();
    workspace.json(['memory', 'add', 'Discount codes are upper case', '--type', 'decision']);
    workspace.json(['run', `Check the discount codes with ${KEY}`]);
    const [{ prompt, args }] = starts(workspace);
    expect(prompt).toContain('Discount codes are upper case');
    expect(prompt.match(/Check the discount codes/g)).toHaveLength(1);
    expect(prompt + args.join(' ')).not.toContain(KEY);
    expect(workspace.read('.git/mixai/ledger/calls.jsonl')).not.toContain('discount');
  });

  test.each([
    ['alone', [], 'Größe?\nWhy?\n', 'Größe?\nWhy?'],
    ['from PowerShell', ['-'], Buffer.from('\uFEFFGröße?\r\nWhy?\r\n', 'utf16le'), 'Größe?\nWhy?'],
    ['after the words', ['Review this:', '-'], '+ added\n', 'Review this:\n\n+ added'],
    ['not unless asked', ['Review this'], 'unrelated', 'Review this'],
  ])('comes on stdin %s', (_, words, input, expected) => {
    const workspace = withAgents();
    workspace.json(['run', ...words], { input });
    expect(starts(workspace)[0].prompt.split('\n\n[mixai context]')[0]).toBe(expected);
  });

  test("is only the user's words when the run is handed off", () => {
    const workspace = withAgents();
    workspace.json(['memory', 'add', 'Never round discount codes up', '--type', 'constraint']);
    workspace.json(['run', 'Add discount codes']);
    workspace.write(claudeTranscript(workspace, 'run', [userRow(starts(workspace)[0].prompt), replyRow('a')]));
    expect(workspace.json(['sessions']).sessions).toMatchObject([{ title: 'Add discount codes' }]);
    const exported = workspace.json(['export']);
    expect(exported).toMatchObject({ objective: 'Add discount codes', userTurns: ['Add discount codes'], records: [] });
    expect(workspace.read(exported.path)).not.toMatch(/read-only|Never round/);
  });
});

test('an upkeep call is never listed or handed off, by its mark or by the ledger', async () => {
  const workspace = withAgents();
  const { attempts } = await runWithAgent(projectOf(workspace), {
    prompt: 'Mend the page',
    write: true,
    purpose: 'sync',
  });
  const [{ prompt, purpose }] = starts(workspace);
  expect(purpose).toBe('sync');
  workspace.write({
    ...claudeTranscript(workspace, 'unrecorded', [userRow(prompt), replyRow('a')]),
    ...claudeTranscript(workspace, attempts[0].session, [
      userRow(prompt),
      { type: 'custom-title', customTitle: 'Mending' },
    ]),
  });
  expect(workspace.json(['sessions']).sessions).toEqual([]);
  expect(workspace.mixai(['export']).status).toBe(2);
});

describe('the choice of agent', () => {
  test("follows the team's order, and this machine's before it", () => {
    const workspace = withAgents();
    workspace.write({ '.mixai/config.json': '{"routing":{"order":["nobody","codex"]}}' });
    const { stdout, stderr } = workspace.mixai(['run', 'Go']);
    expect(stdout).toBe(`${CODEX_ANSWER}\n`);
    expect(stderr).toContain('routing.order names "nobody"');
    workspace.write(machine({ routing: { order: ['claude'] } }));
    expect(workspace.json(['run', 'Go']).agent).toBe('claude');
  });

  test('passes over one that is signed out or turned off, and says why when none is left', () => {
    const workspace = withAgents({ claude: { signedIn: false } });
    expect(workspace.json(['run', 'Go'])).toMatchObject({
      attempts: [{ agent: 'codex' }],
      passedOver: [{ agent: 'claude', reason: 'Claude Code is not signed in.' }],
    });
    workspace.write(machine({ providers: { codex: { enabled: false } } }));
    const { status, stderr } = workspace.mixai(['run', 'Go']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/No agent is ready:\n {2}Codex is turned off.*\n {2}Claude Code is not signed in/);
  });

  test.each([
    [[], /The task is empty/],
    [['Go'], /No agent that can run a task is installed.\nInstall one:\n {2}Claude Code: npm install/],
    [['Go', '--provider', 'codex'], /Codex is not installed/],
    [['Go', '--provider', 'claude-desktop'], /cannot run a task without its window/],
    [['Go', '--provider', 'nobody'], /knows no agent "nobody"/],
    [['Go', '--timeout', '0'], /--timeout cannot be "0"/],
  ])('run %j with no agent is refused, and writes nothing', (args, message) => {
    const workspace = withAgents({ claude: null, codex: null });
    expect(workspace.mixai(['run', ...args])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(workspace.exists('.mixai')).toBe(false);
  });
});

describe('permissions', () => {
  test('only --write lifts the limits, and never all of them', () => {
    const servers = [{ name: 'files' }, { name: 'a.b' }];
    const workspace = withAgents({ codex: { events: captured('codex', 'completed'), servers } });
    for (const provider of ['claude', 'codex'])
      for (const flags of [[], ['--write']]) workspace.json(['run', '--provider', provider, ...flags, 'Go']);
    const [claudeReads, claudeWrites, codexReads, codexWrites] = starts(workspace).map(({ args }) => args.join(' '));
    expect(claudeReads).toContain('--tools=Read,Grep,Glob --strict-mcp-config');
    expect(claudeWrites).toContain('acceptEdits');
    expect(codexReads).toContain('-s read-only --ignore-rules');
    expect(codexReads).toContain('mcp_servers={"files"={enabled=false},"a.b"={enabled=false}}');
    expect(codexWrites).toContain('-s workspace-write');
    expect(claudeWrites + codexWrites).not.toMatch(/danger|bypass|yolo/i);
  });

  test('an agent that cannot be held to read-only is not started for such a run', () => {
    const workspace = withAgents({ codex: { events: captured('codex', 'completed'), servers: 'error' } });
    workspace.write({ '.mixai/config.json': '{"routing":{"order":["codex"]}}' });
    expect(workspace.json(['run', 'Go'])).toMatchObject({
      attempts: [{ agent: 'claude' }],
      passedOver: [{ agent: 'codex' }],
    });
    expect(workspace.mixai(['run', '--provider', 'codex', 'Go']).stderr).toContain('cannot be held to read-only');
    expect(starts(workspace).map(({ agent }) => agent)).toEqual(['claude']);
    expect(workspace.json(['run', '--write', 'Go']).agent).toBe('codex');
  });

  test('a refused tool is told of', () => {
    const events = captured('claude', 'completed');
    events.at(-1).permission_denials = [{ tool_name: 'Write', tool_input: { file_path: 'a.js' } }];
    const { stderr } = withAgents({ claude: { events } }).mixai(['run', 'Go']);
    expect(stderr).toContain('1 tool call was refused, such as: Write a.js\nThis run was read-only.');
  });
});

test('the version of an OpenCode from npm is read, not asked for', () => {
  const workspace = withAgents();
  const installed = '../node_modules/@opencode/cli';
  workspace.write({ [`${installed}/package.json`]: '{"version": "2.0.0"}', [`${installed}/bin/.keep`]: '' });
  // The stand-in would answer with version 1.
  addAgent(workspace, 'opencode');
  renameSync(workspace.path('../bin/opencode'), workspace.path(`${installed}/bin/opencode`));
  symlinkSync(workspace.path(`${installed}/bin/opencode`), workspace.path('../bin/opencode'));
  workspace.json(['run', '--provider', 'opencode', 'Explain the cart']);
  expect(starts(workspace)[0].args).toContain('--standalone');
});
